/* GSL's conical function, for `beltrami validate conical_p --command ./gsl_conical`.
 * Build it with: cc gsl_conical.c -o gsl_conical -lgsl -lm */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_legendre.h>
#include <stdio.h>

int main(void) {
    double t, x;
    gsl_set_error_handler_off(); /* by default, GSL aborts on an error */
    while (scanf(" {\"t\": %lf, \"x\": %lf}", &t, &x) == 2)
        printf("%.17g\n", gsl_sf_conicalP_0(t, x));
    return 0;
}
