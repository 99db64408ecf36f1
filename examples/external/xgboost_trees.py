"""XGBoost for classes, as an external learner.

assay run DATA --external 'xgboost=python3 xgboost_trees.py {train} {test} {out} {seed}'
"""

import sys

import pandas as pd
from xgboost import XGBClassifier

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
    else:
        levels = pd.CategoricalDtype(train[name].dropna().unique())
        known = test[name].where(test[name].isin(levels.categories))
        train[name], test[name] = train[name].astype(levels), known.astype(levels)

# One thread, since assay runs several splits at once.
codes, names = pd.factorize(classes, sort=True)
model = XGBClassifier(enable_categorical=True, random_state=int(seed), n_jobs=1)
train.columns = test.columns = range(train.shape[1])  # XGBoost refuses [, ] and < in names
model.fit(train, codes)

probabilities = pd.DataFrame(model.predict_proba(test), columns=names)
probabilities.add_prefix("prob_").to_csv(out_path, index=False)
