"""An XML element that knows where its bytes are."""

from collections.abc import Iterator


class Node:
    """An element. Only units, and the elements inside them, have their content.

    `name` is the local name, except that an element of a namespace unknown to us keeps its prefix.
    `start` is the offset of its `<`; `close` is that of its end tag, or the one past a lone `<x/>`.
    """

    __slots__ = ("attributes", "close", "content", "line", "name", "parent", "start", "tag")

    name: str
    tag: str
    attributes: dict[str, str]
    content: list["Node | str"]
    start: int
    close: int
    line: int  # Set on units and their ancestors only, like `parent`.
    parent: "Node | None"

    @property
    def prefix(self) -> str:
        """What to put before a name to stay in this element's namespace."""
        return self.tag[: self.tag.find(":") + 1]

    def children(self, name: str = "") -> list["Node"]:
        if name:
            return [child for child in self.content if type(child) is Node and child.name == name]
        return [child for child in self.content if type(child) is Node]

    def child(self, name: str) -> "Node | None":
        for child in self.content:
            if type(child) is Node and child.name == name:
                return child
        return None

    def descendants(self) -> Iterator["Node"]:
        for child in self.children():
            yield child
            yield from child.descendants()

    def text(self) -> str:
        content = self.content
        if len(content) == 1 and type(content[0]) is str:
            return content[0]
        return "".join([part if isinstance(part, str) else part.text() for part in content])

    def inherited(self, attribute: str) -> str | None:
        """The value on this unit or else on its nearest ancestor."""
        node: Node | None = self
        while node is not None:
            if attribute in node.attributes:
                return node.attributes[attribute]
            node = node.parent
        return None

    def prefix_for(self, namespace: str) -> str | None:
        """The prefix, with its colon, that this element declares for a namespace."""
        for attribute, value in self.attributes.items():
            if value == namespace and attribute.startswith("xmlns:"):
                return attribute[6:] + ":"
        return None
