"""Expressions as polynomials, in which like terms meet and constants fold.

Wrapping 32-bit numbers form a commutative ring, so sums and products may be reordered, and
products multiplied out, without changing any value. Division is no ring operation: everything up
to a product's last division stays in its order, as one opaque *quotient*. Three identities of the
language's division are used: `x/1 = x/0 = x`, `0/x = 0`, and `x/-1 = x*-1`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from plybreed.brains.scripts.syntax import MIN_NUMBER, Call, Expression, Term
from plybreed.native import wrap32


class Monomial(NamedTuple):
    quotient: Expression
    factors: tuple[Term, ...]
    """Variables and sensor calls, sorted."""


Polynomial = dict[Monomial, int]  # the coefficients, none of them 0
ONE = Monomial((), ())


def to_polynomial(expression: Expression) -> Polynomial:
    total: Polynomial = {}
    for product in products(expression):
        monomial, coefficient = _fold_product(product)
        _accumulate(total, monomial, -coefficient if product[0][0] == "-" else coefficient)
    return total


def to_expression(polynomial: Polynomial) -> Expression:
    """Write a polynomial out, with a positive product first if it has one."""
    products = list(polynomial.items())
    leader = next((index for index, (_, weight) in enumerate(products) if weight > 0), 0)
    terms: list[tuple[str, Term]] = []
    for monomial, weight in [
        *products[leader : leader + 1],
        *products[:leader],
        *products[leader + 1 :],
    ]:
        subtract = bool(terms) and MIN_NUMBER < weight < 0
        (_, first), *rest = _write_product(monomial, -weight if subtract else weight)
        terms += [("-" if subtract else "+", first), *rest]
    return tuple(terms) or (("+", 0),)


def add(left: Polynomial, right: Polynomial, sign: int = 1) -> Polynomial:
    total = dict(left)
    for monomial, coefficient in right.items():
        _accumulate(total, monomial, sign * coefficient)
    return total


def variable(name: str) -> Polynomial:
    return {Monomial((), (name,)): 1}


def substitute(polynomial: Polynomial, name: str, value: Polynomial) -> Polynomial | None:
    """Put `value` in place of a variable, or return None where that would need brackets.

    A variable that is squared counts as such, which keeps the result from growing without bound.
    """
    total: Polynomial = {}
    for monomial, coefficient in polynomial.items():
        others = tuple(factor for factor in monomial.factors if factor != name)
        uses = len(monomial.factors) - len(others)
        if name in variables_in(monomial.quotient + tuple(("*", other) for other in others)):
            return None
        if uses > 1 or (uses and monomial.quotient and any(part.quotient for part in value)):
            return None
        for part, weight in (value if uses else {ONE: 1}).items():
            product = Monomial(monomial.quotient or part.quotient, _sorted(others + part.factors))
            _accumulate(total, product, coefficient * weight)
    return total


def variables_in(expression: Expression) -> set[str]:
    operands = (
        operand
        for _, term in expression
        for operand in (term.arguments if isinstance(term, Call) else (term,))
    )
    return {operand for operand in operands if isinstance(operand, str)}


def products(expression: Expression) -> Iterator[Expression]:
    starts = [index for index, (operator, _) in enumerate(expression) if operator in "+-"]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        yield expression[start:end]


def _fold_product(product: Expression) -> tuple[Monomial, int]:
    """Read a product from the left, without its sign."""
    monomial, coefficient = ONE, 1
    for operator, term in product:
        if operator != "/" or term in (1, -1):
            if isinstance(term, int):
                coefficient = wrap32(coefficient * term)
            else:
                monomial = monomial._replace(factors=_sorted((*monomial.factors, term)))
        elif term == 0 or coefficient == 0:
            continue
        elif isinstance(term, int) and monomial == ONE:
            coefficient = wrap32(int(coefficient / term))
        else:
            dividend = _write_product(monomial, coefficient)
            monomial, coefficient = Monomial((*dividend, ("/", term)), ()), 1
    return monomial, coefficient


def _write_product(monomial: Monomial, coefficient: int) -> Expression:
    terms = [*monomial.quotient, *(("*", factor) for factor in monomial.factors)]
    if coefficient != 1 or not terms:
        terms.append(("*", coefficient))
    return (("+", terms[0][1]), *terms[1:])


def _accumulate(total: Polynomial, monomial: Monomial, coefficient: int) -> None:
    total[monomial] = wrap32(total.get(monomial, 0) + coefficient)
    if not total[monomial]:
        del total[monomial]


def _sorted(factors: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(sorted(factors, key=str))
