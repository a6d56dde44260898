"""Exported code is compiled or run, and then scored like anyone else's."""

import shutil
import subprocess
from functools import cache
from itertools import islice
from pathlib import Path

import mpmath
import numpy as np
import pytest
import sympy as sp
from beltrami.proofs import CATALOGUE, derive, validate
from beltrami.proofs.claims.files import read
from beltrami.symbolic import Model, closed_form, export
from beltrami.symbolic.language.door import from_sympy, to_sympy
from beltrami.symbolic.language.parser import Parser
from formulas import value_at

from beltrami import BeltramiError

pytestmark = pytest.mark.slow

CASES = Path(__file__).parents[2] / "cases"
PROGRAMS = {"c": "cc", "r": "Rscript", "octave": "octave", "julia": "julia"}
LANGUAGES = ["numpy", "mpmath", *(pytest.param(x, marks=pytest.mark.slow) for x in PROGRAMS)]


def literal(value, language):
    array = np.asarray(value)
    unit = {"c": "*I", "julia": "im"}.get(language, "i")
    spelled = (
        f"({z.real!r}{z.imag:+.17e}{unit})" if isinstance(z, complex) else repr(float(z))
        for z in array.ravel().tolist()
    )
    entries, n = ", ".join(spelled), len(array) if array.ndim else 0
    if not array.ndim:
        return entries
    if language == "c":
        return f"(double {'complex' * np.iscomplexobj(array)}[]){{{entries}}}"
    vector = f"c({entries})" if language == "r" else f"[{entries}]"
    matrix = f"matrix({vector}, {n})" if language == "r" else f"reshape({vector}, {n}, {n})"
    return vector if array.ndim == 1 else matrix


def run(language, code, name, points, folder):
    """The function's values at the points, as arrays with the last index fastest."""
    if language in ("numpy", "mpmath"):
        scope = {}
        exec(code, scope)
        with np.errstate(all="ignore"):
            values = [scope[name](*point) for point in points]
        return [
            np.array(v.tolist() if hasattr(v, "tolist") else v, complex).ravel() for v in values
        ]
    assert shutil.which(PROGRAMS[language]), f"this test needs {PROGRAMS[language]}"
    calls = [f"{name}({', '.join(literal(x, language) for x in point)})" for point in points]
    if language == "c":
        show = 'printf("%.17g %.17g ", creal({0}), cimag({0}));'
        if " out[" in code:
            header = next(line for line in code.splitlines() if line.startswith("void"))
            kind, size = header.rpartition(", ")[2].partition(" out[")[::2]
            size = int(size.partition("]")[0])
            each = f"for (int k = 0; k < {size}; k++) " + show.format("out[k]")
            lines = [f"{{ {kind} out[{size}]; {call[:-1]}, out); {each} }}" for call in calls]
        else:
            lines = [show.format(call) for call in calls]
        body = "".join(f'{line} puts("");\n' for line in lines)
        (folder / "main.c").write_text(f"{code}\n#include <stdio.h>\nint main(void) {{\n{body}}}\n")
        flags = ["-std=c99", "-pedantic", "-Wall", "-Wno-unused-variable", "-Werror"]
        subprocess.run(["cc", *flags, "main.c", "-lm"], cwd=folder, check=True)
        command = ["./a.out"]
    else:
        show = {
            "r": 'v <- as.complex(aperm(as.array({}))); cat(sprintf("%.17g %.17g", Re(v), Im(v)), "\\n")',  # noqa: E501
            "octave": 'v = {}; v = permute(v, ndims(v):-1:1)(:); printf("%.17g ", [real(v) imag(v)]\'); disp("")',  # noqa: E501
            "julia": 'v = {}; for z in (v isa Number ? v : permutedims(v, ndims(v):-1:1)) print(real(z), " ", imag(z), " ") end; println()',  # noqa: E501
        }[language]
        (folder / f"{name}.m").write_text(code, encoding="utf-8")
        script = [code * (language != "octave"), *map(show.format, calls)]
        (folder / "main").write_text("\n".join(script) + "\n", encoding="utf-8")
        command = [PROGRAMS[language], *["--compile=min", "-O0"] * (language == "julia"), "main"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [np.array(line.split(), float).view(complex) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", CATALOGUE)
def test_catalogue_exports_pass_validation(name, language, tmp_path):
    entry = CATALOGUE[name]
    size = 2 if name == "spherical_function" else 3
    length = 5 if name == "log_likelihood" else None
    partition = [3, 1] if name == "zonal_polynomial" else None
    wanted = ("ordinary", "repeated_roots", "negative_lag", "critical_line", "left_half_plane")
    regimes = [r for r in (*wanted, "below_one", "near_one") if r in entry.regimes]

    def keep(*point):
        fits = entry.of_size(size)(*point) and (not length or len(point[1]) == length)
        return fits and (not partition or list(point[0]) == partition)

    points = [x for r in regimes for x in islice((x for x in entry.points(r, 1200) if keep(*x)), 6)]
    code = derive(name, size, to=language, length=length, partition=partition)
    values = iter(run(language, code, name, [x[bool(partition) :] for x in points], tmp_path))
    shape = entry.expected(points[0]).shape
    result = validate(
        name,
        lambda *_: next(values).reshape(shape),
        regimes=regimes,
        points=6,
        keep=keep,
        search=False,
    )
    assert result.passed, [regime.worst for regime in result.regimes]
    assert not set(regimes) & set(result.left_out)


@cache
def model(name):
    return read(CASES / f"{name}.toml", 0).model


@cache
def arfima_reference(quantity, a):
    """The plain closed form, with so many digits that its cancellation does not matter."""
    arfima = model("arfima")
    formula = sp.lambdify(arfima.parameters, arfima.derive(quantity), "mpmath")
    with mpmath.workdps(600):
        value = formula(mpmath.mpc(a or "1e-40"), 0)
    return np.array(value.tolist() if hasattr(value, "tolist") else value, complex).ravel()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("quantity", ["metric", "jeffreys", "scalar_curvature", "potential"])
def test_arfima_is_right_at_and_near_its_removable_singularity(quantity, language, tmp_path):
    roots = [0j, 1e-9j, 1e-3 + 0j, 0.3 - 0.3j, -0.6 + 0.5j, 0.9 + 0.1j]
    code = model("arfima").export(quantity, to=language)
    for a, got in zip(
        roots, run(language, code, quantity, [(a, 0j) for a in roots], tmp_path), strict=True
    ):
        np.testing.assert_allclose(got, arfima_reference(quantity, a), rtol=1e-11, atol=1e-15)


def test_real_arfima_jeffreys_prior_at_zero(tmp_path):
    spectrum = "Abs(1 - exp(-I*omega))^(-2*d)/Abs(1 - a*exp(-I*omega))^2"
    code = Model({"a": "real(-1, 1)", "d": "real(-1/2, 1/2)"}, real_spectrum=spectrum).export(
        "jeffreys", to="numpy"
    )
    (value,) = run("numpy", code, "jeffreys", [(0.0, 0.0)], tmp_path)
    assert value == pytest.approx(np.sqrt(np.pi**2 / 6 - 1), rel=1e-14)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_tensor_with_special_functions_and_a_keyword_for_a_name(language, tmp_path):
    code = model("gamma").export("connection", "-1", to=language)
    (got,) = run(language, code, "connection", [(2.5, 0.5)], tmp_path)
    expected = model("gamma").evaluate("connection", "-1", at={"k": 2.5, "lambda": 0.5})
    np.testing.assert_allclose(got, expected.ravel(), atol=1e-7)


NAMES = sp.symbols("I c ξ xi end é a__b_ exp t0")


@pytest.mark.parametrize("language", LANGUAGES)
def test_names_and_comments_stay_text(language, tmp_path):
    formula = sum((k + 1) * (x + 1) ** 2 / (x + 1 + sp.I) for k, x in enumerate(NAMES))
    code = export(formula, language, "f", NAMES, comment="*/ \n abort() \\")
    point = tuple(complex(k) for k in range(len(NAMES)))
    (got,) = run(language, code, "f", [point], tmp_path)
    assert got == pytest.approx(complex(formula.subs(zip(NAMES, point, strict=True))))


x, y = sp.symbols("x y", real=True)


def read_formula(text):
    return to_sympy(Parser({"x": from_sympy(x), "y": from_sympy(y)}).expression(text))


ON_CUTS = """log(-x) log(1/x) sqrt(-x) sqrt(conj(x+I)+I) (-x)^y (-3/2)^y (-x)^(I/4) asin(x) asin(-x)
    acos(x) acos(-x) atanh(x) atanh(-x) acosh(x) acosh(-x) acosh(-y) atan(I*x) atan(-I*x) atan(x)
    asinh(I*x) asinh(-I*x) asin(y) loggamma(-x) im(loggamma(x)) gamma(-x) polylog(2,x) polylog(2,-x)
    asin(2) log(-2)"""


def assert_exported(formulas, language, folder):
    points = [(2.5, 0.25), (-1.5, -0.75)]
    code = export(sp.Array(formulas), language, "f", [x, y])
    for point, got in zip(points, run(language, code, "f", points, folder), strict=True):
        at = {from_sympy(s): from_sympy(z) for s, z in zip((x, y), point, strict=True)}
        expected = {f: pytest.approx(complex(value_at(f, at)), rel=1e-9) for f in formulas}
        assert dict(zip(formulas, got, strict=True)) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_code_takes_principal_values_on_branch_cuts(language, tmp_path):
    formulas = list(map(read_formula, ON_CUTS.split()))
    assert_exported([*formulas, closed_form(read_formula("im(loggamma(-x))"))], language, tmp_path)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_root_of_a_negative_value_of_gamma_is_the_principal_one(language, tmp_path):
    points = [(-0.25,), (-0.75,), (-1.5,), (-2.5,)]
    got = run(language, export(sp.sqrt(sp.gamma(x)), language), "f", points, tmp_path)
    expected = [complex(mpmath.sqrt(mpmath.gamma(*point))) for point in points]
    np.testing.assert_allclose(np.ravel(got), expected, rtol=1e-12)


def test_an_argument_that_sympy_brings_in_can_be_written(tmp_path):
    code = export(sp.im(sp.log(x + sp.I)), "numpy")
    assert run("numpy", code, "f", [(-1.0,)], tmp_path) == pytest.approx([3 * np.pi / 4])


def test_no_argument_of_a_special_function_is_lost(tmp_path):
    listed = "zeta(x) zeta(x,y+1) polygamma(2,x) polylog(x,y) besselj(x,y) hyper((x,1),(3,),y)"
    assert_exported(list(map(read_formula, listed.split())), "mpmath", tmp_path)
    with pytest.raises(BeltramiError, match="whole orders"):
        export(read_formula("polygamma(y, x)"), "mpmath")


def test_numpy_exports_take_batches():
    scope = {}
    exec(derive("fisher_metric", 2, to="numpy") + "\n" + derive("conical_p", to="numpy"), scope)
    roots, t = np.random.default_rng(0).uniform(-0.9, 0.9, (4, 3, 2)), np.array([0.0, 3, 20])
    np.testing.assert_allclose(
        scope["fisher_metric"](roots), CATALOGUE["fisher_metric"].fast(roots)
    )
    np.testing.assert_allclose(scope["conical_p"](t, 2), CATALOGUE["conical_p"].fast(t, 2))


def test_mpmath_exports_work_at_any_precision():
    scope = {}
    exec(model("arfima").export("metric", to="mpmath"), scope)
    with mpmath.workdps(60):
        a = mpmath.mpf(2) / 5
        assert abs(scope["metric"](a, 0)[0, 1] + mpmath.log(1 - a) / a) < 1e-58


def test_common_subexpressions_are_shared():
    assert derive("fisher_metric", 3, to="c").count("conj(xi_1)") == 1


def test_a_function_that_a_language_lacks_is_refused():
    with pytest.raises(BeltramiError, match="besselk cannot be written"):
        export(sp.besselk(0, NAMES[0]), "c")


@pytest.mark.slow
def test_latex_compiles(tmp_path):
    formulas = [derive(name, 2, to="latex") for name in CATALOGUE]
    formulas += [model(name).export("metric", to="latex") for name in ("arfima", "gamma")]
    formulas += [model("gamma").export("skewness", to="latex"), export(sum(NAMES), "latex")]
    body = "\n".join(rf"\[{formula}\]" for formula in formulas)
    preamble = r"\documentclass{article}\usepackage{amsmath}\begin{document}"
    (tmp_path / "all.tex").write_text(preamble + body + r"\end{document}", encoding="ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
