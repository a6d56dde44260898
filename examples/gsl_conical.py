"""GSL's conical function, through ctypes. It needs the GSL shared library.

beltrami validate conical_p --python examples/gsl_conical.py:conical_p
"""

import ctypes
import ctypes.util

gsl = ctypes.CDLL(ctypes.util.find_library("gsl") or "libgsl.so")
gsl.gsl_set_error_handler_off()  # by default, GSL aborts the process on an error

conical_p = gsl.gsl_sf_conicalP_0
conical_p.argtypes = [ctypes.c_double, ctypes.c_double]
conical_p.restype = ctypes.c_double
