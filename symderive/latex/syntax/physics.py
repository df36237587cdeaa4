"""The commands of the physics package, as the pieces that they would be if written out."""

from __future__ import annotations

from symderive.latex.syntax import vocabulary as words
from symderive.latex.syntax.cleaner import Cleaner
from symderive.latex.syntax.pieces import Piece


def fenced(cleaner: Cleaner, command: Piece) -> None:
    cleaner.skip("*")
    following = cleaner.peek()
    if following is not None and following.kind == "group":
        _enclose(cleaner, command, *words.FENCES[command.text], cleaner.argument(command))
    elif command.text != "\\qty":
        cleaner.add("error", f"{command.text} lacks an argument", command)


def _enclose(
    cleaner: Cleaner, command: Piece, opener: str, closer: str, inner: list[Piece]
) -> None:
    cleaner.add("sign", opener, command)
    cleaner.out.extend(inner)
    cleaner.add("sign", closer, command)


def inner_product(cleaner: Cleaner, command: Piece) -> None:
    left, right = cleaner.argument(command), cleaner.argument(command)
    _enclose(cleaner, command, "<", ">", [*left, command._replace(kind="sign", text=","), *right])


def derivative(cleaner: Cleaner, command: Piece) -> None:
    cleaner.skip("*")
    power = cleaner.option()
    sign = Piece("operator", words.DERIVATIVES[command.text], command.start, command.end)
    order = [sign._replace(kind="script", text="^", arguments=(cleaner.inner(power),))]
    given = [cleaner.argument(command)]
    while (
        len(given) < 3 and cleaner.at < len(cleaner.raw) and cleaner.raw[cleaner.at].kind == "group"
    ):
        given.append(cleaner.argument(command))
    body = given.pop(0) if len(given) > 1 else []
    given = [variable for listed in given for variable in _listed(listed)]
    if len(given) > 1 and power:
        cleaner.add("error", f"the orders of this mixed {command.text} are not read", command)
        return
    top = [sign, *order] if power else [sign]
    if len(given) > 1:
        count = sign._replace(kind="number", text=str(len(given)))
        top.append(order[0]._replace(arguments=([count],)))
    if any(piece.kind == "sign" and piece.text in "+-" for piece in body):
        body = [sign._replace(kind="group", arguments=(body,))]
    bottom = [piece for variable in given for piece in (sign, *variable)]
    cleaner.add("fraction", "", command, top + body, bottom + order if power else bottom)


def _listed(pieces: list[Piece]) -> list[list[Piece]]:
    """The derivative package lists the variables of a mixed derivative with commas."""
    variables: list[list[Piece]] = [[]]
    depth = 0
    for piece in pieces:
        sign = piece.text if piece.kind == "sign" else ""
        depth += (sign in ("(", "[")) - (sign in (")", "]"))
        if sign == "," and not depth:
            variables.append([])
        else:
            variables[-1].append(piece)
    return variables


def quick_matrix(cleaner: Cleaner, command: Piece) -> None:
    closer = {"(": ")", "[": "]", "|": "|"}.get(cleaner.peek_text())
    bars = closer == "|" or command.text in ("\\vmqty", "\\mdet")
    body = (
        cleaner.inner(cleaner.option(cleaner.peek_text(), closer))
        if closer
        else cleaner.argument(command)
    )
    cleaner.add("environment", "vmatrix" if bars else "matrix", command, body)
