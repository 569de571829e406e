"""What a program may rely on in the public API, as one line for each fact.

A harmless addition only adds lines. One that breaks programs, such as a variant of an exhaustive
enum, changes a line.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from signatures import Json, Printer, tagged

STANDARD = {"alloc", "core", "std"}
# rustdoc lists these too, but no stable program can name them.
UNSTABLE = {"std::Freeze", "std::StructuralPartialEq", "std::UnsafeUnpin", "std::TrivialClone"}

# The crate and the id of an item.
Item = tuple[str, int]


@dataclass
class Api:
    """The documented items of several crates, which may re-export each other's."""

    crates: dict[str, Json]
    released: set[str]
    by_definition: dict[tuple[str, ...], Item] = field(default_factory=dict)
    public_paths: dict[Item, list[str]] = field(default_factory=dict)
    foreign_crates: set[tuple[str, str]] = field(default_factory=set)

    @staticmethod
    def read(files: list[Path], released: set[str]) -> "Api":
        api = Api({file.stem: json.loads(file.read_text()) for file in files}, released)
        for name, crate in api.crates.items():
            for number, summary in crate["paths"].items():
                if summary["crate_id"] == 0 and number in crate["index"]:
                    api.by_definition[(summary["kind"], *summary["path"])] = (name, int(number))
        for name, crate in api.crates.items():
            api.add_path((name, crate["root"]), name)
        return api

    def node(self, item: Item) -> Json:
        crate, number = item
        return self.crates[crate]["index"].get(str(number))

    def summary(self, item: Item) -> Json:
        crate, number = item
        return self.crates[crate]["paths"].get(str(number))

    def definition(self, item: Item) -> Item:
        """The item in the crate that defines it, if that is one of ours."""
        summary = self.summary(item)
        return self.by_definition.get((summary["kind"], *summary["path"]), item) if summary else item

    def add_path(self, item: Item, path: str) -> None:
        self.public_paths.setdefault(item, []).append(path)
        self.add_members(item, path)

    def add_members(self, module: Item, path: str) -> None:
        node = self.node(module)
        if node is None or "module" not in node["inner"]:
            return
        for number in node["inner"]["module"]["items"]:
            member = self.node((module[0], number))
            kind, content = tagged(member["inner"])
            if kind == "use" and content["is_glob"]:
                self.add_members(self.definition((module[0], content["id"])), path)
            elif kind == "use":
                self.add_path(self.definition((module[0], content["id"])), f"{path}::{content['name']}")
            elif kind != "impl":
                self.add_path((module[0], number), f"{path}::{member['name']}")

    def name(self, item: Item) -> str:
        """A name that stays when the item moves between private modules or gains another path."""
        paths = self.public_paths.get(self.definition(item))
        if paths and self.node(self.definition(item)):
            return min(paths, key=lambda path: (path not in self.released, "prelude" in path, path))
        summary = self.summary(item)
        if summary is None or summary["path"][0] in self.crates:
            return "(private)"
        crate = summary["path"][0]
        self.foreign_crates.add((item[0], crate))
        return f"{'std' if crate in STANDARD else crate}::{summary['path'][-1]}"

    def facts(self) -> Iterator[str]:
        for item, paths in self.public_paths.items():
            yield from (f"path {path} is {self.name(item)}" for path in paths)
            if self.node(item):
                yield from Facts(self, item[0]).of_item(self.name(item), self.node(item))


class Facts:
    """Describes the items of one crate."""

    def __init__(self, api: Api, crate: str) -> None:
        self.api = api
        self.crate = crate
        self.print = Printer(lambda number: api.name((crate, number)))

    def nodes(self, numbers: list[int | None]) -> list[Json]:
        found = [self.api.node((self.crate, number)) for number in numbers if number is not None]
        return [node for node in found if node]

    def of_item(self, name: str, node: Json) -> Iterator[str]:
        kind, content = tagged(node["inner"])
        generics = content.get("generics") if isinstance(content, dict) else None
        parameters = self.print.parameters(generics) if generics else ""
        conditions = self.print.conditions(generics) if generics else ""
        match kind:
            case "function":
                yield f"fn {name}{parameters}{self.print.signature(content['sig'])}{conditions}"
                if content["header"]["is_const"]:
                    yield f"fn {name} is const"
            case "struct" | "enum" | "trait":
                yield f"{kind} {name}{parameters}{conditions}"
                yield from {"struct": self.of_fields, "enum": self.of_enum, "trait": self.of_trait}[kind](name, node)
                for implementation in self.nodes(content.get("impls") or content.get("implementations") or []):
                    yield from self.of_impl(implementation["inner"]["impl"])
            case "constant" | "assoc_const" | "static" | "type_alias" | "assoc_type":
                of = self.print.type(content["type"]) if content["type"] else self.print.bounds(content["bounds"])
                yield f"{kind} {name}{parameters}: {of}"
            case "proc_macro":
                yield f"{content['kind']} macro {name}"
                yield from (f"macro {name} has #[{helper}]" for helper in content["helpers"])
            case "module" | "macro" | "extern_crate" | "variant":
                yield f"{kind} {name}"
            case _:
                raise ValueError(f"{name} is a kind of item that is not described yet: {kind}")

    def of_fields(self, name: str, node: Json) -> Iterator[str]:
        """Describes a struct or a variant."""
        style, content = tagged(tagged(node["inner"])[1]["kind"])
        if isinstance(content, dict):
            fields, is_partly_private = self.nodes(content["fields"]), content["has_stripped_fields"]
        else:
            fields, is_partly_private = self.nodes(content or []), None in (content or [])
        for member in fields:
            yield f"field {name}.{member['name']}: {self.print.type(member['inner']['struct_field'])}"
        if not is_partly_private and "non_exhaustive" not in node["attrs"]:
            yield f"literal {name} is {style} with exactly [{', '.join(sorted(member['name'] for member in fields))}]"

    def of_enum(self, name: str, node: Json) -> Iterator[str]:
        content = node["inner"]["enum"]
        variants = self.nodes(content["variants"])
        for position, variant in enumerate(variants):
            # The position shows in `as` casts and in a derived order.
            yield f"variant {name}::{variant['name']} is at {position}"
            yield from self.of_fields(f"{name}::{variant['name']}", variant)
        if not content["has_stripped_variants"] and "non_exhaustive" not in node["attrs"]:
            yield f"enum {name} has exactly {len(variants)} variants"

    def of_trait(self, name: str, node: Json) -> Iterator[str]:
        content = node["inner"]["trait"]
        members = self.nodes(content["items"])
        supertraits = self.print.bounds(content["bounds"])
        yield f"trait {name}: {supertraits}".strip()
        if content["is_dyn_compatible"]:
            yield f"trait {name} is dyn compatible"
        for member in members:
            yield from self.of_item(f"{name}::{member['name']}", member)
        is_sealed = "(private)" in supertraits
        if not is_sealed:
            required = sorted(member["name"] for member in members if is_required(member))
            yield f"trait {name} requires exactly [{', '.join(required)}]"

    def of_impl(self, content: Json) -> Iterator[str]:
        if content["blanket_impl"] or content["is_negative"]:
            return
        target = self.print.type(content["for"])
        conditions = self.print.conditions(content["generics"])
        members = self.nodes(content["items"])
        if content["trait"]:
            implemented = self.print.path(content["trait"])
            if implemented in UNSTABLE or implemented.startswith("(private)"):
                return
            target = f"{implemented} for {target}"
            yield f"impl {target}{conditions}"
            members = [member for member in members if "assoc_type" in member["inner"]]
        for member in members:
            yield from self.of_item(f"<{target}{conditions}>::{member['name']}", member)


def is_required(member: Json) -> bool:
    kind, content = tagged(member["inner"])
    return not content[{"function": "has_body", "assoc_const": "value", "assoc_type": "type"}[kind]]
