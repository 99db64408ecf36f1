"""Prints the references of test_wild_cluster.py and test_time_order.py, which draw the same data.

Needs wildboottest and statsmodels.
"""

import numpy as np
import statsmodels.api as sm
from scipy import signal
from wildboottest.wildboottest import WildboottestCL

SWE_BENCH = [231, 75, 44, 34, 32, 22, 22, 19, 10, 8, 2, 1]
CLUSTERED = [(SWE_BENCH, 11, 0.4), ([100 // rank for rank in range(1, 61)], 19, 0.3)]

for sizes, seed, gap in [*CLUSTERED, ([5] * 200, 9, 0.12)]:
    random = np.random.default_rng(seed)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    effects = random.normal(size=(2, len(sizes)))[:, groups] / 2
    a, b = random.normal(size=(2, len(groups))) + effects
    boot = WildboottestCL(
        X=np.ones((len(a), 1)), Y=a + gap - b, cluster=groups, R=np.ones(1), B=200_000, seed=1
    )
    boot.get_scores(bootstrap_type="11", impose_null=True)
    boot.get_weights(weights_type="webb")
    for step in (boot.get_numer, boot.get_denom, boot.get_tboot, boot.get_vcov, boot.get_tstat):
        step()
    boot.get_pvalue(pval_type="two-tailed")
    print("wildboottest", len(sizes), boot.pvalue)

random = np.random.default_rng(1)
shared, *own = signal.lfilter([1], [1, -0.6], random.normal(size=(4, 2000)))
alone = sm.OLS(shared, np.ones(2000)).fit(cov_type="HAC", cov_kwds={"maxlags": 50})
print("Newey-West", alone.bse[0])
panel = sm.OLS((shared + np.array(own)).ravel(), np.ones(6000)).fit(
    cov_type="hac-groupsum", cov_kwds={"time": np.tile(np.arange(2000), 3), "maxlags": 50}
)
print("Driscoll-Kraay", panel.bse[0])
