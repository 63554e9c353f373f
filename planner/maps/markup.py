"""XML, parsed safely, with the place of each element."""

from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from planner.language.diagnostics import InputError, Source, Span
from planner.maps.syntax import span_at


class Document(TreeBuilder):
    """`start` is the offset of the first tag."""

    def __init__(self, source: Source, start: int) -> None:
        super().__init__()
        self.origin = span_at(source, start)
        self.spans: dict[Element, Span] = {}
        parser = DefusedXMLParser(target=self)
        self.expat = parser.parser
        try:
            parser.feed(source.text[start:])
            self.root: Element = parser.close()
        except ParseError as error:
            raise InputError(
                "this is not well-formed XML", self._span(*error.position), ErrorString(error.code)
            ) from None
        except DefusedXmlException:
            hint = "remove the DOCTYPE, and write each entity out"
            raise InputError("XML with entity declarations is refused", self._here(), hint=hint) from None

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        element = super().start(tag, attributes)
        self.spans[element] = self._here()._replace(length=len(tag.rpartition("}")[2]) + 1)
        return element

    def _here(self) -> Span:
        return self._span(self.expat.CurrentLineNumber, self.expat.CurrentColumnNumber)

    def _span(self, line: int, offset: int) -> Span:
        column = offset + (self.origin.column if line == 1 else 1)
        return Span(self.origin.source, self.origin.line + line - 1, column)
