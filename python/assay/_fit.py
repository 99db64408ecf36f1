"""One fit of an estimator and its predictions, in whichever process joblib chooses."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.base import clone

from ._errors import LearnerError
from ._inner import TrainingRows, seed_parts, seeded_globally
from ._trial import Rows, take


def weight_keyword(estimator: Any) -> str | None:
    """The keyword by which `fit` takes weights, if it does."""
    if sklearn.get_config().get("enable_metadata_routing") and hasattr(estimator, "steps"):
        return "sample_weight"
    if hasattr(estimator, "steps"):
        step, last = estimator.steps[-1]
        keyword = weight_keyword(last)
        return keyword and f"{step}__{keyword}"
    parameters = inspect.signature(estimator.fit).parameters
    if "sample_weight" in parameters:
        return "sample_weight"
    if not any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        return None
    for attribute in ("estimator", "regressor"):  # a search or wrapper passes its keywords on
        if getattr(estimator, attribute, None) is not None:
            return weight_keyword(getattr(estimator, attribute))
    members = [member for _, member in getattr(estimator, "estimators", ()) if member != "drop"]
    are_weighted = members and all(weight_keyword(each) == "sample_weight" for each in members)
    return "sample_weight" if are_weighted else None


@dataclass
class Fit:
    name: str
    source: str
    estimator: Any
    seed: int
    training: Rows
    y: NDArray[Any]
    keywords: dict[str, Any]
    design: TrainingRows
    test: Rows
    class_count: int  # 0 for regression
    classes: dict[Any, int]  # of the labels in `y`

    def run(self) -> tuple[NDArray[Any] | None, NDArray[Any] | None]:
        """The test rows' values or probabilities, and their classes, where there are such."""
        try:
            with seeded_globally(self.seed):
                return self._fit_and_predict()
        except Exception as error:
            if hasattr(error, "add_note"):
                error.add_note(f"Raised by the learner '{self.name}' on {self.source}.")
            raise

    def _fit_and_predict(self) -> tuple[NDArray[Any] | None, NDArray[Any] | None]:
        model = clone(self.estimator, safe=False)
        seed_parts(model, self.seed)
        with self.design.reaching(model, self.seed, bool(self.keywords)) as routed:
            model.fit(take(*self.training), self.y, **self.keywords, **routed)
        features = take(*self.test)
        predicted = self._shaped(model.predict(features), 1)
        if self.class_count == 0:
            return predicted.astype(np.float64), None
        return self._probabilities(model, features), self._codes(predicted[:, 0])

    def _shaped(self, values: Any, width: int) -> NDArray[Any]:
        array, count = np.asarray(values), len(self.test.places)
        if array.shape != (count, width) and (width > 1 or array.shape != (count,)):
            raise LearnerError(
                f"{self.source}: the learner '{self.name}' gave an array of shape {array.shape} "
                f"for {count:,} test rows; it must give {width} for each"
            )
        return array.reshape(count, width)

    def _codes(self, labels: Any) -> NDArray[Any]:
        try:
            return np.array([self.classes[label] for label in np.asarray(labels).tolist()], int)
        except KeyError as error:
            raise LearnerError(
                f"{self.source}: the learner '{self.name}' gave {error}, which is no class that it "
                'was trained on; if the target is a quantity, give problem="regression"'
            ) from None

    def _probabilities(self, model: Any, features: Any) -> NDArray[Any] | None:
        if not hasattr(model, "predict_proba"):
            return None
        columns = self._codes(getattr(model, "classes_", sorted(self.classes)))
        probabilities = np.zeros((len(self.test.places), self.class_count))
        probabilities[:, columns] = self._shaped(model.predict_proba(features), len(columns))
        return probabilities
