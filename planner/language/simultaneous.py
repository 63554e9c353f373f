"""`simultaneous KIND` in plainer terms: within a time step the movers take turns, in the map's order.

A mover may enter the cell of one that has yet to move, which must then leave, and not for the cell that the first
came from. A hidden field says who is on each cell, so a move takes the same time however many movers there are.
"""

from collections.abc import Container
from functools import partial

from planner.language.constructors import ZERO, first, for_all, is_none, none_of, values_of
from planner.language.diagnostics import InputError
from planner.language.domain import Action, Domain, MapCheck, Simultaneous
from planner.language.parser import Node
from planner.language.scope import Scope
from planner.language.tree import (
    BOOL,
    CELL,
    TRUE,
    Assign,
    Block,
    Cost,
    Expr,
    Given,
    If,
    Let,
    Local,
    Op,
    Require,
    Variable,
    equals,
    holds,
    joined,
    negated,
    statements_in,
)
from planner.language.typing_rules import substituted

SAME_CELL = "the cell is not free"
SWAP = "two would swap cells"


def declare_movers(scope: Scope, node: Node) -> None:
    """Adds the variables that keep the turns. The rules cannot name them."""
    domain, span, (name,) = scope.domain, scope.span(node), node.children
    scope.resolve(name, "declare it with `token` or `thing`")
    thing = domain.things.get(name)
    position = thing.moving_cell if thing else None
    if not thing or not position or position.type.optional or (thing.piece and thing.piece.joined):
        hint = "name a `token`, or a `thing` with a `var` of the type `cell`"
        raise scope.error(f"`{name}` is not something that always stands on one cell", name, hint=hint)
    kind, optional = thing.type, thing.type.or_none()

    item, this = Local("mover", kind), Local("this", kind)
    leader = Given(f"{name}.leader", optional, span, role="let", default=(first(item, TRUE, span),))
    leads = leader.use(span)
    turn = Variable(_unused("turn", scope.names()), optional, span, changes=True, initial=leads)
    parked = Variable(_unused("parked", thing.attributes), BOOL, span, index=kind, changes=True)
    domain.variables[turn.name], thing.attributes[parked.name] = turn, parked

    hidden = partial(Variable, span=span, hidden=True)
    later = first(item, Expr(Op.LT, BOOL, (this.use(), item.use())), span)
    cyclic = Expr(Op.IF, optional, (is_none(later), leads, later))
    following = hidden(f"{name}.following", optional, index=kind, derived=True, this=this, initial=cyclic)
    start = Expr(Op.LOOKUP, CELL, (item.use(),), position, span)
    starter = first(item, equals(start, domain.this.use()), span)
    holder = hidden(f"{name}.holder", optional, index=CELL, changes=True, this=domain.this, initial=starter)
    barred = hidden(f"{name}.barred", CELL.or_none(), index=kind, changes=True)
    domain.values += [leader, turn, parked, following, holder, barred]

    is_alone = equals(Expr(Op.LOOKUP, optional, (start,), holder, span), item.use())
    all_alone = for_all(item, values_of(kind), is_alone, span)
    domain.checks.append(MapCheck(all_alone, f"another {name} starts on this cell", span))
    domain.tick = equals(turn.read(), leads)
    domain.simultaneous = Simultaneous(kind, position, turn, parked, following, holder, barred, span)


def write_as_turns(domain: Domain) -> None:
    """Wraps each checked action in the rules of a turn, and adds the move of one that is done for good."""
    movers = domain.simultaneous
    assert movers and domain.tick
    for action in domain.actions:
        _check_action(movers, action)
    park = _park(domain, movers)
    own = {action.name: action.body for action in domain.actions}
    domain.simultaneous = movers._replace(bodies=own, goal=domain.goal, park=park.name)
    domain.actions = [
        action._replace(body=_in_turn(movers, action, is_parking=action is park))
        for action in (*domain.actions, park)
    ]
    domain.goal = joined(Op.AND, [domain.goal, domain.tick], domain.goal.span)


def _check_action(movers: Simultaneous, action: Action) -> None:
    kind = movers.kind.name
    if not any(parameter.type == movers.kind for parameter in action.parameters):
        hint = f"give it a parameter such as `{kind[0]}: {kind}`, for the one that makes the move"
        related = ((movers.span, f"each move is one {kind}'s"),)
        raise InputError(f"`{action.name}` does not say whose move it is", action.span, "", hint, related)
    actor, names = movers.actor(action), movers.names_for_actor(action)
    for statement in statements_in(action.body):
        if not isinstance(statement, Assign) or statement.variable is not movers.position:
            continue
        if statement.at not in names:
            hint = f"`{action.name}` may move `{actor.name}`, but no other {kind}"
            raise InputError(f"each {kind} moves only by its own move", statement.span, hint=hint)


def _park(domain: Domain, movers: Simultaneous) -> Action:
    """It applies to a mover of which every `all` of the goal holds."""
    span, mover = movers.span, Local(movers.kind.name, movers.kind, movers.span)
    body: Block = (Assign(movers.parked, mover.use(), TRUE, span),)
    for part in reversed(movers.parking_conditions(domain.goal)):
        _, where, condition = part.args
        if where != TRUE:
            condition = joined(Op.OR, [negated(holds(where)), condition], part.span)
        is_done = substituted(condition, {part.local: mover.use(span)})
        reason = f"this {movers.kind.name} has not reached its goal"
        body = (Require(is_done, reason, part.span or span), *body)
    name = _unused("park", [action.name for action in domain.actions])
    return Action(name, (mover,), body, False, span, None, (mover.use(span), "="))


def _in_turn(movers: Simultaneous, action: Action, is_parking: bool) -> Block:
    kind, position, turn, parked, following, holder, barred, span, *_ = movers
    mover, nobody = movers.actor(action).use(), none_of(kind)
    origin, other = Local("origin", CELL, span), Local("other", holder.type, span)
    at = position.read(mover, span)
    follows = (
        Require(Expr(Op.LT, BOOL, (mover, other.use())), SAME_CELL, span),
        Require(negated(parked.read(other.use())), SAME_CELL, span),
        Assign(barred, other.use(), origin.use(), span),
    )
    enters = (
        Require(negated(equals(at, barred.read(mover))), SWAP, span),
        Assign(barred, mover, none_of(CELL), span),
        If(is_none(other.use()), (), follows, span),
        If(equals(holder.read(origin.use()), mover), (Assign(holder, origin.use(), nobody, span),), (), span),
        Assign(holder, at, mover, span),
    )
    moves: Block = (
        Let(origin, at, span),
        *action.body,
        Let(other, holder.read(at, span), span),
        If(equals(other.use(), mover), (), enters, span),
    )
    if is_parking:  # Nobody can enter the cell of one that has parked already.
        moves = (Cost(ZERO, False, span), If(parked.read(mover), (), moves, span))
    else:
        moves = (Require(negated(parked.read(mover)), f"this {kind.name} has parked for good", span), *moves)
    return (
        Require(equals(mover, turn.read()), f"it is another {kind.name}'s turn", span),
        *moves,
        Assign(turn, None, following.read(mover), span),
    )


def _unused(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name
