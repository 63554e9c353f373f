"""What stands for a wall in a domain, for the files that have no legend of their own."""

from planner.language.domain import Domain


def named_wall(domain: Domain) -> tuple[str, int] | None:
    """The cell field and the value that the rules call `wall`."""
    for name, field in domain.fields.items():
        if name == "wall" and field.type.kind == "bool" and not field.derived:
            return name, 1
        if "wall" in field.type.values and not field.derived:
            return name, field.type.values.index("wall")
    return None


def obstacle(domain: Domain) -> tuple[str, int] | None:
    """The wall, or else the only true-or-false field."""
    flags = [name for name, field in domain.fields.items() if field.type.kind == "bool" and not field.derived]
    return named_wall(domain) or ((flags[0], 1) if len(flags) == 1 else None)
