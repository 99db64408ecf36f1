"""A scikit-learn random forest for classes, as an external learner.

assay run DATA --external 'forest=python3 sklearn_forest.py {train} {test} {out} {seed}'
"""

import sys

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

train_path, test_path, out_path, seed = sys.argv[1:]

# Only an empty cell is missing, and the classes stay as they are written.
train, test = (
    pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""])
    for path in (train_path, test_path)
)
classes = train.pop(train.columns[-1])
for name in train:
    if pd.to_numeric(train[name].dropna(), errors="coerce").notna().all():
        train[name], test[name] = (pd.to_numeric(x[name], errors="coerce") for x in (train, test))

model = make_pipeline(
    make_column_transformer(
        (SimpleImputer(strategy="median"), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    ),
    RandomForestClassifier(random_state=int(seed)),
).fit(train, classes)

probabilities = pd.DataFrame(model.predict_proba(test), columns=model.classes_)
probabilities.add_prefix("prob_").to_csv(out_path, index=False)
