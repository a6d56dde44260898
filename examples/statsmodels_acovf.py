"""The autocovariances of statsmodels, from roots.

beltrami validate autocovariance --python examples/statsmodels_acovf.py:autocovariance
"""

import numpy as np
from statsmodels.tsa.arima_process import arma_acovf


def autocovariance(roots, lag):
    value = arma_acovf(np.poly(roots), [1], nobs=abs(lag) + 1)[abs(lag)]
    return value if lag >= 0 else np.conj(value)
