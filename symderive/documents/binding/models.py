"""A question about probability, read together with the model that bears on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symderive import terms as t
from symderive.documents.binding import laws
from symderive.documents.binding.borrowing import borrowed_laws
from symderive.documents.binding.contexts import Setting
from symderive.documents.binding.environment import Environment
from symderive.documents.binding.gathering import Question, bound
from symderive.documents.binding.hypotheses import Hypothesis
from symderive.documents.binding.moments import may_be_random
from symderive.documents.trees import is_closed, mentions, zero_at
from symderive.judge.probability.averaging import MOMENTS
from symderive.judge.probability.factorising import implied_separations
from symderive.judge.probability.model import Law, Model, Moment, parts_of
from symderive.latex.elaborate.reader import read
from symderive.latex.elaborate.readings import Failure
from symderive.latex.elaborate.scope import Chance, Scope
from symderive.latex.syntax import chance
from symderive.latex.syntax.names import head_of, is_capital, name_of, spelt, stem, template_of
from symderive.latex.syntax.tree import Node, items_of, spanning
from symderive.terms.probability import PLAIN_LAW, Separation

_MOST_LAWS = 8


class Modelled(NamedTuple):
    """A setting, in whose context the `stated` laws are no longer, and the model that they make.

    The `borrowed` laws are those that the text states only of other densities.
    """

    setting: Setting
    model: Model
    gap: str
    borrowed: tuple[Hypothesis, ...]


def models_of(env: Environment, question: Question) -> list[Modelled] | Failure:
    """Returns one for each reading. A law that does not fit the question is left out."""
    stated = _stated(env, question)
    stated += borrowed_laws(env, (question.left, question.right), stated)
    scope, gap = _scope(env, question, stated), ""
    while True:
        pairs = tuple((law.nodes[0], law.nodes[1]) for law in stated)
        whole = question._replace(previous=(*question.previous, *pairs))
        readings = read(scope, *whole.chains)
        if not isinstance(readings, Failure):
            break
        alone = read(scope, *question.chains) if stated and not gap else readings
        if isinstance(alone, Failure) and (not stated or not gap and alone.kind == "unreadable"):
            return alone
        place = (readings.chain or 0) - 1 - len(question.previous)
        del stated[place if 0 <= place < len(stated) else 0]
        gap = f"an earlier statement does not fit this step: {readings.reason}"
    obligation = bound(env, whole, scope, readings)
    return [_modelled(env, one, stated, gap or obligation.gap) for one in obligation.settings]


def _spellings(names: frozenset[str]) -> frozenset[str]:
    heads = {head_of(name) for name in names}
    return frozenset(spelling for head in heads for spelling in (head.lower(), head))


def _stated(env: Environment, question: Question) -> list[Hypothesis]:
    """Returns the laws and the moments that share a symbol with the question, or with these."""
    pending = [law for law in laws.laws_here(env) if law.nodes[1] is not question.right]
    names, found = question.names, list[Hypothesis]()
    while True:
        names = names.union(*(one.names() for one in env.definitions_for(names)))
        spellings = _spellings(names)
        near = [law for law in pending if not spellings.isdisjoint(_spellings(_subjects(law)))]
        pending = [law for law in pending if law not in near]
        names, found = names.union(*(law.names() for law in near)), found + near
        if not near:
            break
    found.sort(key=lambda law: law.nodes[1].start)
    lawful, own = laws.distributed(env), range(question.left.start, question.right.end)
    moments = [
        _as_equation(one)
        for one in env.said_about(names)
        if one.kind in ("mean", "covariance") and name_of(one.nodes[0])
        if one.nodes[0].start not in own and lawful.isdisjoint(mentions(one.nodes[0]))
        if env.definition_of(name_of(one.nodes[0])) is None
    ]
    return [*[law for law in found if law.detail != "name"][-_MOST_LAWS:], *moments]


def _subjects(law: Hypothesis) -> frozenset[str]:
    under = laws.density_under(law.nodes[0])
    call = under and chance.density_of(under[0])
    return mentions(call[1] if call else law.nodes[0])


def _as_equation(moment: Hypothesis) -> Hypothesis:
    subject = moment.nodes[0]
    operator = Node(
        "operator", "E" if moment.kind == "mean" else "Var", (), subject.start, subject.start
    )
    inside = spanning("group", "[", chance.listed((subject,), moment.conditional))
    value = moment.nodes[1] if moment.nodes[1:] else zero_at(subject)
    return moment._replace(nodes=(spanning("product", "", operator, inside), value))


def _scope(env: Environment, question: Question, stated: Sequence[Hypothesis]) -> Scope:
    scope, pairs = env.scope.copy(), [question[:2], *(law.nodes for law in stated)]
    calls = [call for pair in pairs for node in pair for call in chance.densities_in(node)]
    # With a small p, a bar over a letter is a mean.
    items = [
        item
        for head, inside in calls
        for item in items_of(inside)
        if item.kind != "name" or spelt(head) != "p"
        if head.start < head.end or item.kind == "binary" and item.text in chance.SET_SIGNS
    ]
    is_numbered = any(
        is_closed(value) and is_capital(spelt(call[0])) and all(map(name_of, items_of(call[1])))
        for left, value in pairs
        if (call := chance.density_of(left))
    )
    letters = {stem(spelt(head)) for head, _ in calls}
    scope.chance = Chance(
        {spelt(law.nodes[0]): law.nodes[1] for law in laws.laws_here(env) if law.detail == "name"},
        frozenset(() if letters.isdisjoint(("f", "\\pi")) else ("f", "\\pi")),
        events=is_numbered or any(map(chance.is_compound_event, items)),
        information="information" in env.topics or bool(calls),
    )
    return scope


def _modelled(env: Environment, setting: Setting, stated: list[Hypothesis], gap: str) -> Modelled:
    context = setting.full
    cut = len(context.premises) - len(stated)
    equations = context.premises[cut:]
    premises = [x for x in context.premises[:cut] if x not in equations]
    found: list[Law] = []
    moments: list[Moment] = []
    separations = list(_separations(env))
    for said, equation in zip(stated, equations, strict=True):
        if said.kind != "law":
            moments += _moment(equation)
        elif (law := _law(equation, said.detail)) is None:
            premises += [equation] * (not said.detail)
        elif implied := implied_separations(law):
            separations += implied
        else:
            found.append(law)
    unproved = [x for said, x in zip(stated, equations, strict=True) if said.support == "unproved"]
    names = frozenset().union(
        *(t.free_names(x) for one in (setting.claim, *equations) for x in one.sides)
    )
    names = names.union(*(t.free_names(one.value) for one in context.definitions))
    families = (x for apart, mark in env.separations if env.text_of(mark) for x in apart.groups)
    iid = {template_of(group[0]) or "" for group in families if len(group) == 1}
    iid |= {name for name in names if "iid" in (env.binding(name).random or ())}
    # The y of p(y = 1) is no symbol of the claim, and so has lost what is said of it.
    whole = [*setting.claim.sides, *(one.value for one in context.definitions)]
    variables = {x for term in whole for one in parts_of(t.Density, term) for x in one.variables}
    two_valued = [
        t.Fact(t.Symbol(name), one.property)
        for name in sorted(variables - names)
        for one in env.said_about([name])
        if one.kind == "fact" and one.property in (t.Property.BINARY, t.Property.SIGN)
        if name_of(one.nodes[0]) == name
    ]
    model = Model(
        context.changed(premises=tuple(premises), facts=(*context.facts, *two_valued)),
        tuple(found),
        tuple(moments),
        tuple(separations),
        frozenset(name for name in iid if "#" in name),
        frozenset(name for name in names if _is_random(env, name)),
        frozenset(x for x in names if not env.scope.constants.isdisjoint((x, head_of(x)))),
        frozenset(name for name in names if env.binding(name).is_parameter),
        exhaustive=laws.is_about(env, "exhaustive"),
        independent=env.text_of(env.unnamed_independence) == "independent",
    )
    kept = [x for x in setting.assumes if not (isinstance(x, str) and x.endswith("is not random"))]
    setting = setting._replace(
        full=model.context, assumes=(*kept, *unproved), unproved=setting.unproved.union(unproved)
    )
    return Modelled(setting, model, gap, tuple(x for x in stated if x.extent == "nowhere"))


def _is_random(env: Environment, name: str) -> bool:
    is_said = env.binding(name).random is not None or laws.is_about(env, f"random {name}")
    sources = env.scope.depends.get(name, frozenset())
    is_tied = may_be_random(env, name) or not laws.distributed(env).isdisjoint(sources or ())
    return is_said or is_tied and name not in env.scope.constants


def _moment(equation: t.Claim) -> Iterator[Moment]:
    left, value = equation.sides
    moment, given = (
        (left.moment, left.condition.points) if isinstance(left, t.Conditional) else (left, ())
    )
    symbols = tuple(x for x in (t.children(moment)[0], *given) if isinstance(x, t.Symbol))
    # Var x = E[x²] - E[x]² gives no moment a value.
    inner = (x for x in t.subterms(value) if isinstance(x, (*MOMENTS, t.Density)))
    own = {x for one in inner for x in (*t.free_names(one), *getattr(one, "variables", ()))}
    if len(symbols) == 1 + len(given) and symbols[0].name not in own:
        kind = "mean" if isinstance(moment, t.Expectation) else "covariance"
        yield Moment(symbols[0], symbols[1:])._replace(**{kind: value})  # type: ignore[arg-type]


def _law(equation: t.Claim, slack: str) -> Law | None:
    left, formula = equation.sides
    if isinstance(left, t.Negate):
        left, formula = left.operand, t.Negate(formula)
    if isinstance(left, t.Apply) and left.function == "log":
        left, formula = left.operand, t.Apply("exp", formula)
    return Law(left, formula, not slack) if isinstance(left, t.Density) else None


def _separations(env: Environment) -> Iterator[Separation]:
    """Each group is independent of all those after it. A family is so of itself."""
    for apart, mark in env.separations:
        groups = [_names(group) for group in apart.groups] if env.text_of(mark) else []
        given = _names(apart.given)
        for place, group in enumerate(groups):
            others = frozenset().union(*groups[:place], *groups[place + 1 :]) or group
            yield Separation(PLAIN_LAW, group, others, given)
    for (one, other), (strength, mark) in env.independent.items():
        if strength == "independent" and not mark.text and env.reaches(mark.place, mark.extent):
            yield Separation(PLAIN_LAW, frozenset([one]), frozenset([other]))


def _names(group: Sequence[Node]) -> frozenset[str]:
    def name(node: Node) -> str:
        is_member = any(part.text in ("i", "n") for part in node.walk() if part is not node)
        return is_member and template_of(node) or spelt(chance.variable_in(node))

    return frozenset(map(name, group))
