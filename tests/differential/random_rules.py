"""Rewriting rules, right and subtly wrong. No rule says which it is: the oracle finds that out.

`{a|b}` is a random choice, and capitals are holes for random formulas: U and V any, R and S real,
P and Q positive, N and M whole, C and D rational constants, A and B plain real parameters, Z a
plain parameter of any kind, F a function of x, G one of z, and K a fixed whole number from 1 to 4.
"""

POWERS = """
sqrt(U*V) == sqrt(U)*sqrt(V)
sqrt(P*U) == sqrt(P)*sqrt(U)
sqrt(U/V) == sqrt(U)/sqrt(V)
sqrt(1/U) == 1/sqrt(U)
sqrt(U^2) == {U|Abs(U)|-U}
sqrt(R^2) == {Abs(R)|R*sign(R)|Max(R, -R)}
sqrt(U)^{2|2|4} == U^{1|1|2}
sqrt(-U) == {I|-I}*sqrt(U)
sqrt(U^2 - 1) == sqrt(U - 1)*sqrt(U + 1)
sqrt(1 - U^2) == sqrt(1 - U)*sqrt(1 + U)
sqrt(U^3) == U*sqrt(U)
(U^3)^(1/3) == U
(U^C)^D == U^(C*D)
(U^C)^N == U^(C*N)
(P^R)^S == P^(R*S)
(U*V)^C == U^C*V^C
(U*V)^N == U^N*V^N
(P*U)^C == P^C*U^C
U^R*U^S == U^(R + S)
(1/U)^C == U^(-C)
U^C == exp(C*log(U))
Abs(R)^S {>|>=} 0
{0|Max(R, 0)|(R - Abs(R))}^N == {0|1|0^N}
(U + V)^2 == U^2 + {2|2|1}*U*V + V^2
(U^3 - V^3)/(U - V) == U^2 {+|+|-} U*V + V^2
1/U + 1/V == (U + V)/(U*V)
"""

LOGARITHMS = """
log(U*V) == log(U) + log(V)
log((1 + U)*({1 - U|1 - U|U})) == log(1 + U) + log({1 - U|1 - U|U})
log(U/(U + P)) == log(U) - log(U + P)
log(P*U) == log(P) + log(U)
log(1/U) == -log(U)
log(U^2) == 2*log({U|Abs(U)})
log(U^C) == C*log(U)
log(sqrt(U)) == log(U)/2
log(-U) == log(U) {+|-} I*pi
log(exp(U)) == U
log(exp(I*R)) == I*R
exp(log(U)) == U
exp(U + V) == exp(U)*exp(V)
exp(U)^C == exp(C*U)
sqrt(exp(U)) == exp(U/2)
log(U) == log(Abs(U)) + I*arg(U)
exp({1|2|2}*pi*I*N) == 1
exp(I*U) == cos(U) {+|+|-} I*sin(U)
sin(U + V) == sin(U)*cos(V) {+|+|-} cos(U)*sin(V)
cosh(U)^2 - sinh(U)^2 == 1
sqrt(1 - cos(R)^2) == {sin(R)|Abs(sin(R))}
sqrt(1 + sinh(U)^2) == cosh(U)
tan(U/2) == sin(U)/(1 + cos(U))
"""

PARTS = """
Abs(U*V) == Abs(U)*Abs(V)
Abs(U)^2 == {U^2|U*conjugate(U)|re(U)^2 + im(U)^2}
Abs(R + S) {==|<=|<} Abs(R) + Abs(S)
Abs(R - C) + Abs(R - C - 1/100) == Abs(2*R - 2*C - 1/100)
Abs(exp(U)) == exp({re(U)|re(U)|U})
Abs(U^V) == Abs(U)^re(V)
Abs(sqrt(U)) == sqrt(Abs(U))
Max(R, S) == (R + S {+|+|-} Abs(R - S))/2
Max(R, S) {+|*} Min(R, S) == R {+|*} S
Max(R*S, 0) == R*Max(S, 0)
Min(R, S) == -Max(-R, -S)
Max(R, S)^2 == Max(R^2, S^2)
Max(R, 0)*Min(R, 0) == 0
sign(U*V) == sign(U)*sign(V)
sign(U)^2 == 1
sign(U)*Abs(U) == U
sign(R^{2|3}) == {1|sign(R)}
arg(U*V) == arg(U) + arg(V)
arg({conjugate(U)|1/U}) == -arg(U)
arg(P*U) == arg(U)
arg(U) == atan(im(U)/re(U))
arg(R) == pi*(1 - sign(R))/2
re(U*V) == re(U)*re(V) {- im(U)*im(V)|- im(U)*im(V)|}
im({sqrt(R)|log(R)|R^C|asin(R)|acosh(R)|atanh(R)|P^R}) == 0
re(sqrt(U)) {>|>=} 0
conjugate(sqrt(U)) == sqrt(conjugate(U))
conjugate(log(U)) == log(conjugate(U))
conjugate(U^C) == conjugate(U)^C
conjugate(exp(U)) == exp(conjugate(U))
"""

INVERSES = """
{asin(sin(U))|acos(cos(U))|atan(tan(U))|asinh(sinh(U))|acosh(cosh(U))|atanh(tanh(U))} == U
{sin(asin(U))|cos(acos(U))|tan(atan(U))|sinh(asinh(U))|cosh(acosh(U))|tanh(atanh(U))} == U
asin(U) + acos(U) == pi/2
{cos(asin(U))|sin(acos(U))} == sqrt(1 - U^2)
sinh(acosh(U)) == {sqrt(U^2 - 1)|sqrt(U - 1)*sqrt(U + 1)}
atan(U) + atan(1/U) == {pi/2|sign(re(U))*pi/2}
atan(R) + atan(S) == atan((R + S)/(1 - R*S))
atanh(U) == {log((1 + U)/(1 - U))|(log(1 + U) - log(1 - U))}/2
atan(U) == I*{log((1 - I*U)/(1 + I*U))|(log(1 - I*U) - log(1 + I*U))}/2
asinh(U) == log(U + sqrt(U^2 + 1))
acosh(U) == {log(U + sqrt(U^2 - 1))|log(U + sqrt(U - 1)*sqrt(U + 1))|I*acos(U)}
asin(U) == -I*log(I*U + sqrt(1 - U^2))
{asin(-U) + asin(U)|atan(-U) + atan(U)|atanh(-U) + atanh(U)|acos(-U) + acos(U) - pi} == 0
{asinh(I*U) - I*asin(U)|atan(I*U) - I*atanh(U)} == 0
conjugate(asin(U)) == asin(conjugate(U))
conjugate(atan(I*R)) == -atan(I*R)
acosh(cosh(R)) == Abs(R)
"""

SPECIAL = """
gamma(U + 1) == {U|U|(U + 1)}*gamma(U)
gamma(U)*gamma(1 - U) == pi/sin(pi*U)
gamma(2*Z) == 2^(2*Z - {1|1|0})*gamma(Z)*gamma(Z + 1/2)/sqrt(pi)
conjugate(gamma(U)) == gamma(conjugate(U))
gamma(R) > 0
loggamma(U) == log(gamma(U))
loggamma(U + 1) == loggamma(U) + log(U)
factorial(N + 1) == (N + 1)*factorial(N)
beta(A, B) == {beta(B, A)|gamma(A)*gamma(B)/gamma(A + B)|beta(A + 1, B) + beta(A, B + 1)}
binomial(N, M) == binomial(N, N - M)
binomial(Z + 1, K) == binomial(Z, K) + binomial(Z, K - 1)
binomial({N|Z}, 2) {>=|==} 0
binomial(N, N + {0|1}) == {0|1}
binomial(Z, Z + 1) == 0
binomial(-Z, K) == (-1)^K*binomial(Z + K - 1, K)
polygamma(0, Z + 1) == polygamma(0, Z) {+|+|-} 1/Z
polygamma(K, A + 1) == polygamma(K, A) + (-1)^K*factorial(K)/A^(K + 1)
polygamma(0, 1 - Z) - polygamma(0, Z) == {pi|pi|-pi}/tan(pi*Z)
zeta(K + 1, A) - zeta(K + 1, A + 1) == A^(-K - {1|1|0})
zeta(A) {>|<} {0|1}
zeta(-2*N) == 0
polylog(1, U) == {-log(1 - U)|log(1/(1 - U))}
polylog(0, U) == U/(1 - U)
polylog(2, Z) + polylog(2, -Z) == polylog(2, Z^2)/{2|2|4}
polylog(2, A) + polylog(2, 1 - A) == pi^2/6 - log(A)*log(1 - A)
polylog(2, A) + polylog(2, 1/A) == -pi^2/6 - log(-A)^2/2
im(polylog(2, A)) == 0
erf(-U) == {-|-|}erf(U)
erf(R) + erfc({R|R|-R}) == 1
erf(Abs(R)) == Abs(erf(R))
legendre(N, -U) == (-1)^N*legendre(N, U)
(N + 1)*legendre(N + 1, U) == (2*N + 1)*U*legendre(N, U) - N*legendre(N - 1, U)
legendre(N, {1|-1}) == {1|(-1)^N}
"""

DERIVATIVES = """
diff(Abs(x - C), x) == {sign(x - C)|(x - C)/Abs(x - C)|1}
diff(Abs(F), x) == sign(F)*diff(F, x)
diff(Abs(F), x)^2 == diff(F, x)^2
diff(Abs(Max(x, C) - C), x)^2 == 1
diff(x*Abs(x), {x|x|x, x}) == {2*Abs(x)|2*Abs(x)|2*x|2*sign(x)}
diff(Max(x, C), x) == {1|(1 + sign(x - C))/2}
diff(Max(x, 0)^K, x) == K*Max(x, 0)^{K/x|(K - 1)}
diff(Max(x, 0)^P, x) == P*Max(x, 0)^P/x {+ Min(x, 0)|}
diff(F*R, x) == diff(F, x)*R + F*diff(R, x)
diff(log({F|Abs(F)|-F}), x) == diff(F, x)/F
diff(sqrt(F), x) == diff(F, x)/(2*sqrt(F))
diff(sqrt(x^2), x) == {1|sign(x)}
diff(x^C, x) == C*x^(C - 1)
diff(x^N, x) == N*x^(N - 1)
diff(asin(x), x) == 1/sqrt(1 - x^2)
diff(acosh(x), x) == 1/{sqrt(x^2 - 1)|(sqrt(x - 1)*sqrt(x + 1))}
diff({atan(x) + atan(1/x)|arg(x)|sign(F)|im(log(x))|im(sqrt(x))}, x) == 0
diff(arg(x + I*C), x) == {-|-|}C/(x^2 + C^2)
diff(G, conjugate(z)) == 0
diff(conjugate(G), conjugate(z)) == conjugate(diff(G, z))
diff(Abs(z)^2, z) == {conjugate(z)|conjugate(z)|2*z}
diff({Abs(z)|log(Abs(z))|re(z)}, z) == {conjugate(z)/(2*Abs(z))|1/(2*z)|1/2}
diff(erf(F), x) == 2*exp(-F^2)*diff(F, x)/sqrt(pi)
diff(loggamma(x), x) == polygamma(0, x)
"""

HALF_LINES = """
(R + Abs(R))/(R + Abs(R)) == {1|sign(R)}
Max(R, 0)/Max(R, 0) == {1|sign(R)|-1}
R/Max(R, 0) == {1|sign(R)}
(Abs(R) - R)/R == {-2|0|sign(R) - 1}
1/(Abs(R) - R) == {-|-|}1/(2*R)
1/(sqrt(R^2) + R) {>|<} 0
log(Max(R, 0)) == log({R|Abs(R)})
sign(Max(R, 0)) == 1
Min(R, 0)*U/Min(R, 0) == U
Max(R, 0)*S == {0|R*S|S*(R + Abs(R))/2}
"""

INEQUALITIES = """
(R - C)^2 {>|>=} 0
R^2 + S^2 {>|>=} 2*R*S
P + C^2/P {>|>=} 2*Abs(C)
R + 1/R >= 2
(P + Q)/2 {>|>=} sqrt(P*Q)
R*(1 - R) {<|<=} {1/4|1/4|249/1000}
{cos|sin}(R) {>|>=} -1
exp(R) {>|>=} {0|1 + R}
log(P) {<|<=} P - 1
cosh(U) {>|>=} 1
Abs(U + V) {<|<=} Abs(U) + Abs(V)
Abs(U) {>|>=} {re(U)|im(U)|0}
{U^2|sqrt(U)|U*conjugate(U)|exp(U)} >= 0
Max(R, S) {>|>=} {R|Min(R, S)|(R + S)/2}
Abs({sin(R)|tanh(R)|atan(R)}) {<|<=} {1|Abs(R)}
P/(1 + P) {<|>} {1|0}
sqrt(Abs(R)/(1 + Abs(R))) {>|>=} 0
P*R {>|>=} R
R^4 + S^4 + {2|2|1} {>|>=} 4*R*S
sqrt(R^2 + S^2) {<|<=} Abs(R) + {Abs(S)|S}
Abs(exp(U)) {<|<=} exp({Abs(U)|re(U)|im(U)})
Abs(arg(U)) {<|<=} {pi|pi/2}
Sum(1/k, (k, 1, N)) {>|>=} log(N + {1|2})
"""

INTEGERS = """
{sin(pi*N)|sin(pi*N/2)*cos(pi*N/2)|sin(pi*N/2)} == 0
cos(pi*N) == {(-1)^N|(-1)^N|1}
(-1)^({2*N|N*(N + 1)|N^2 + N + M}) == 1
sqrt((-1)^N) == I^N
N^2 {>|>=} N
2^N {>|>=} {N|N^2|N + 1}
Abs(N - K) {>|>=} {0|1}
Abs(2*N - 1) {>|>=} 1
Sum(k, (k, 1, N)) == N*(N {+|+|-} 1)/2
Sum(k^2, (k, {0|1|2}, N)) == N*(N + 1)*(2*N + 1)/6
Sum(U, (k, M, N)) == U*{(N - M + 1)|(N - M + 1)|(N - M)}
Sum(Z^k, (k, 0, N)) == (1 - Z^(N + {1|1|0}))/(1 - Z)
Sum(binomial(N, k)*Z^k, (k, 0, N)) == (1 + Z)^N
Sum((-1)^k*binomial(N, k), (k, 0, N)) == {0|0^N}
Sum(1/(k*(k + 1)), (k, 1, N)) == N/(N + 1)
Sum(Abs(k - K), (k, 0, N)) == (K*(K + 1) + (N - K)*(N - K + 1))/2
Sum(exp(2*pi*I*k*N/K), (k, 0, K - 1)) == 0
Sum(1/k, (k, 1, N)) == polygamma(0, N + 1) + EulerGamma
Product(Z + k, (k, 0, N - 1)) == gamma(Z + N)/gamma(Z)
Product(Z - k, (k, 0, N - 1)) == factorial(N)*binomial(Z, N)
Product(gamma(A + k/N), (k, 0, N - 1)) == (2*pi)^((N - 1)/2)*N^(1/2 - N*A)*gamma(N*A)
Sum((A + k)^(-M), (k, 0, N - 1)) == zeta(M, A) - zeta(M, A + N)
Sum(cos(k*R), (k, 1, N))*2*sin(R/2) == sin((N + 1/2)*R) {-|-|+} sin(R/2)
sqrt(Product(U, (k, 1, K))) == Product(sqrt(U), (k, 1, K))
"""

# Integrands are polynomials between kinks, and the formula of each kink is linear in t.
KINKS = """
Integral(Abs(t - A), (t, 0, 1)) == {A^2 - A + 1/2|(A*Abs(A) + (1 - A)*Abs(1 - A))/2|Abs(A - 1/2)}
Integral(Abs(t), (t, A, B)) == {(B*Abs(B) - A*Abs(A))|(B^2 - A^2)}/2
Integral(sign(t - C), (t, C, A)) == {Abs(A - C)|A - C}
Integral(Min(A, t), (t, 0, 1)) == A - A^2/2
Integral(t*Max(t - A, 0), (t, 0, 1)) {==|>=} 1/3 - A/2 + {A|Max(A, 0)}^3/6
Integral(Abs(A*t), (t, -1, 1)) == {A|Abs(A)}
Integral(Abs(t - A)*Abs(t - C), (t, -1, 1)) {==|>=|>} 2/3 + 2*A*C
diff(Integral(Abs(x - t), (t, 0, 1)), x) == {2*x - 1|Abs(x) - Abs(x - 1)}
diff(Integral(Min(x, t), (t, 0, 1)), x, x) == {-1|0}
"""

# An integral or a series; a margin that is positive where it converges; its value there; and what
# is claimed of it besides that value.
LIMITS = [
    ("Integral(t^(A - 1), (t, 0, 1))", "A", "1/A", "1/Abs(A)"),
    ("Integral(t^(-A), (t, 1, oo))", "A - 1", "1/(A - 1)", "1/Abs(A - 1)"),
    ("Integral(t^(A - 1)*log(t), (t, 0, 1))", "A", "-1/A^2", "1/A^2"),
    ("Integral(exp(-Z*t), (t, 0, oo))", "re(Z)", "1/Z", "1/Abs(Z)"),
    ("Integral(t^(A - 1)*exp(-t), (t, 0, oo))", "A", "gamma(A)", "gamma(A + 1)"),
    ("Integral(t^(A - 1)*exp(-B*t), (t, 0, oo))", "Min(A, B)", "gamma(A)/B^A", "gamma(A)/B"),
    ("Integral(exp(-A*t^2), (t, -oo, oo))", "A", "sqrt(pi/A)", "sqrt(pi/Abs(A))"),
    ("Integral(exp(-A^2*t^2), (t, 0, oo))", "A^2", "sqrt(pi)/(2*Abs(A))", "sqrt(pi)/(2*A)"),
    ("Integral(exp(B*t - A*t^2), (t, -oo, oo))", "A", "sqrt(pi/A)*exp(B^2/(4*A))", "sqrt(pi/A)"),
    ("Integral(t^(A - 1)*(1 - t)^(B - 1), (t, 0, 1))", "Min(A, B)", "beta(A, B)", "1/(A*B)"),
    ("Integral(t^(A - 1)/(1 + t), (t, 0, oo))", "Min(A, 1 - A)", "pi/sin(pi*A)", "pi/A"),
    ("Integral(1/(t^2 + A^2), (t, -oo, oo))", "A^2", "pi/Abs(A)", "pi/A"),
    ("Integral(exp(I*N*t), (t, 0, 2*pi))", "1", "2*pi*0^Abs(N)", "0"),
    ("Integral(cos(N*t)*cos(K*t), (t, -pi, pi))", "1", "pi*0^Abs(Abs(N) - K)", "0"),
    ("Integral(A/(t + A)^2, (t, 0, oo))", "Abs(A) + A + 0^Abs(A)", "1 - 0^Abs(A)", "1"),
    ("Integral(exp(B - (t - B)/A), (t, B, oo))", "A", "A*exp(B)", "Abs(A)*exp(B)"),
    ("Integral(exp(-t^A), (t, 0, oo))", "A", "gamma(1 + 1/A)", "gamma(1 + 1/Abs(A))"),
    ("Integral(t^A/(exp(t) - 1), (t, 0, oo))", "A", "gamma(A + 1)*zeta(A + 1)", "zeta(A + 1)"),
    ("Integral((exp(-t) - exp(-A*t))/t, (t, 0, oo))", "A", "log(A)", "log(Abs(A))"),
    ("Integral(sin(t)^(A - 1)*cos(t), (t, 0, pi/2))", "A", "1/A", "1/Abs(A)"),
    ("Sum(Z^k, (k, 0, oo))", "1 - Abs(Z)", "1/(1 - Z)", "Z/(1 - Z)"),
    ("Sum(k*Z^k, (k, 1, oo))", "1 - Abs(Z)", "Z/(1 - Z)^2", "1/(1 - Z)^2"),
    ("Sum(exp(-A*k), (k, 0, oo))", "A", "1/(1 - exp(-A))", "1/(exp(A) - 1)"),
    ("Sum(Z^k/factorial(k), (k, 0, oo))", "1", "exp(Z)", "exp(Abs(Z))"),
    ("Sum(k*exp(-A)*A^k/factorial(k), (k, 0, oo))", "1", "A", "Abs(A)"),
    ("Sum(k^(-A), (k, 1, oo))", "A - 1", "zeta(A)", "zeta(A) - 1"),
    ("Sum((2*k + 1)^(-A), (k, 0, oo))", "A - 1", "(1 - 2^(-A))*zeta(A)", "zeta(A)/2"),
]

# The same, where the edge of convergence is left open.
OPEN_LIMITS = [
    ("Sum(binomial(2*k, k)*(Z/8)^k, (k, 0, oo))", "2 - Abs(Z)", "1/sqrt(1 - Z/2)", "sqrt(1 + Z)"),
    ("Sum(Z^k/k, (k, 1, oo))", "1 - Abs(Z)", "-log(1 - Z)", "log(1 + Z)"),
    ("Sum(A^k/k^2, (k, 1, oo))", "1 - Abs(A)", "polylog(2, A)", "polylog(2, Abs(A))"),
]

# Two poles U and V, which merge at some values of the parameter or on a half-line.
POLES = ["A, Abs(A)", "A, -A", "A, B", "Z, conjugate(Z)", "Z, Z", "A, Max(A, 0)", "Z, C", "A, A^2"]
CIRCLE = (
    "Integral(exp(K*I*t)/((exp(I*t) - U)*(exp(I*t) - V)), (t, 0, 2*pi))",
    "1",
    "2*pi*circle(K, U, V)",
    "{0|2*pi*(U + V)|2*pi*(U^(K - 1) - V^(K - 1))/(U - V)|2*pi*Sum(U^k*V^(K-2-k), (k, 0, K - 2))}",
)

FAMILIES = [POWERS, LOGARITHMS, PARTS, INVERSES, SPECIAL, DERIVATIVES, HALF_LINES]
FAMILIES += [INEQUALITIES, INTEGERS]
RULES = [rule for family in FAMILIES for rule in family.strip().splitlines()]
KINK_RULES = KINKS.strip().splitlines()
