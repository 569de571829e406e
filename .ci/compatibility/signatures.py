"""Prints the types and signatures of rustdoc's JSON as Rust, without the names of parameters."""

from collections.abc import Callable, Iterable
from typing import Any

Json = Any


def tagged(node: Json) -> tuple[str, Json]:
    """The variant and the content of one of rustdoc's enums."""
    if isinstance(node, str):
        return node, None
    ((kind, content),) = node.items()
    return kind, content


def angled(parts: Iterable[str]) -> str:
    inside = ", ".join(parts)
    return f"<{inside}>" if inside else ""


class Printer:
    def __init__(self, name_of: Callable[[int], str]) -> None:
        self.name_of = name_of

    def type(self, node: Json) -> str:
        kind, content = tagged(node)
        match kind:
            case "resolved_path":
                return self.path(content)
            case "generic" | "primitive":
                return str(content)
            case "tuple":
                return f"({self.types(content)})"
            case "slice":
                return f"[{self.type(content)}]"
            case "array":
                return f"[{self.type(content['type'])}; {content['len']}]"
            case "borrowed_ref":
                lifetime = f"{content['lifetime']} " if content["lifetime"] else ""
                mutability = "mut " if content["is_mutable"] else ""
                return f"&{lifetime}{mutability}{self.type(content['type'])}"
            case "impl_trait":
                return f"impl {self.bounds(content)}"
            case "dyn_trait":
                traits = [self.path(bound["trait"]) for bound in content["traits"]]
                lifetimes = [content["lifetime"]] if content["lifetime"] else []
                return f"dyn {' + '.join(traits + lifetimes)}"
            case "function_pointer":
                return f"fn{self.signature(content['sig'])}"
            case "qualified_path":
                return f"{self.type(content['self_type'])}::{content['name']}"
        raise ValueError(f"rustdoc has a kind of type that is not printed yet: {kind}")

    def types(self, nodes: Iterable[Json]) -> str:
        return ", ".join(self.type(node) for node in nodes)

    def path(self, node: Json) -> str:
        name = self.name_of(node["id"])
        if node["args"] is None:
            return name
        kind, content = tagged(node["args"])
        if kind == "parenthesized":
            return f"{name}({self.types(content['inputs'])}){self.result(content['output'])}"
        arguments = [self.term(argument) for argument in content["args"]]
        constraints = [self.constraint(constraint) for constraint in content["constraints"]]
        return name + angled(arguments + constraints)

    def term(self, node: Json) -> str:
        kind, content = tagged(node)
        if kind == "type":
            return self.type(content)
        return str(content if kind == "lifetime" else content["expr"])

    def constraint(self, node: Json) -> str:
        kind, content = tagged(node["binding"])
        if kind == "equality":
            return f"{node['name']} = {self.term(content)}"
        return f"{node['name']}: {self.bounds(content)}"

    def bound(self, node: Json) -> str:
        kind, content = tagged(node)
        if kind == "trait_bound":
            return ("?" if content["modifier"] == "maybe" else "") + self.path(content["trait"])
        if kind == "use":
            return "use" + angled(tagged(captured)[1] for captured in content)
        return str(content)

    def bounds(self, nodes: Iterable[Json]) -> str:
        return " + ".join(sorted(self.bound(node) for node in nodes))

    def result(self, node: Json) -> str:
        return "" if node is None else f" -> {self.type(node)}"

    def signature(self, node: Json) -> str:
        inputs = [("self: " if name == "self" else "") + self.type(of) for name, of in node["inputs"]]
        return f"({', '.join(inputs)}){self.result(node['output'])}"

    def parameters(self, generics: Json) -> str:
        names: list[str] = []
        for parameter in generics["params"]:
            kind, content = tagged(parameter["kind"])
            if kind != "type":
                names.append(parameter["name"])
            elif content["default"]:
                names.append(f"{parameter['name']} = {self.type(content['default'])}")
            elif not content["is_synthetic"]:
                names.append(parameter["name"])
        return angled(names)

    def conditions(self, generics: Json) -> str:
        """All bounds as one `where`, so that moving one there changes nothing."""
        found: set[str] = set()
        for parameter in generics["params"]:
            kind, content = tagged(parameter["kind"])
            if kind == "type" and not content["is_synthetic"]:
                found |= {f"{parameter['name']}: {self.bound(bound)}" for bound in content["bounds"]}
        for predicate in generics["where_predicates"]:
            kind, content = tagged(predicate)
            if kind == "bound_predicate":
                found |= {f"{self.type(content['type'])}: {self.bound(bound)}" for bound in content["bounds"]}
            else:
                found.add(f"{content['lifetime']}: {' + '.join(content['outlives'])}")
        return f" where {', '.join(sorted(found))}" if found else ""
