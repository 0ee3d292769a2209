"""Splitting a shell script into its simple commands. Broken syntax is read as far as it goes, and is no error.

shlex knows neither here-documents nor `$(...)` inside quotes, which is how agents write commit messages.
"""

from __future__ import annotations

import re

from activemd.agents.hooks.payload import UnreadableCall

MAX_SCRIPT_CHARACTERS = 128 << 10
MAX_NESTING = 32

_BLANKS_AND_COMMENT = re.compile(r"(?:[ \t\r]|\\\r?\n)*(?:#[^\n]*)?")
_REDIRECT = re.compile(r"\d{0,3}(<<<|<<-?|&?>>|[<>]&|>\||<>|&>|[<>](?!\())")
_BARE_TEXT = re.compile(r"[^ \t\r\n;&|()<>'\"\\$`]+")
_QUOTED_TEXT = re.compile(r'[^"\\$`]+')
_VARIABLE = re.compile(r"\$(?:\{[^{}]*\}|\w+|[@*#?$!-])")
_OPERATORS = "\n;&|()<>"
_WILDCARDS = frozenset("*?[")


class Word(str):
    """One word of a command, without its quotes."""

    exact = True
    """False if it holds a variable or a command's output, whose value we cannot know."""
    bare_wildcard = False
    """It has a wildcard outside quotes, which the shell would expand."""
    appended = False
    """It is the file after `>>`."""


class SimpleCommand:
    """One command with its redirections. `piped` is the command before a `|`."""

    def __init__(self, piped: SimpleCommand | None = None) -> None:
        self.words: list[Word] = []
        self.written: list[Word] = []
        """The files that its output is redirected to."""
        self.stdin: Word | None = None
        """Its here-document or here-string."""
        self.piped = piped

    @property
    def is_empty(self) -> bool:
        return not (self.words or self.written)

    @property
    def input(self) -> Word | None:
        """The text on its standard input, if the script shows it."""
        return self.stdin if self.stdin is not None or self.piped is None else self.piped.output

    @property
    def output(self) -> Word | None:
        """The text that it prints, if it is a plain `cat`, `echo` or `printf`."""
        if self.words == ["cat"]:
            return self.stdin
        is_echo = len(self.words) == 2 and self.words[0] in ("echo", "printf")
        return self.words[1] if is_echo and not re.search(r"[\\%]", self.words[1]) else None


Script = list["SimpleCommand | Script"]
"""Commands in the order in which they run. An inner list is a subshell."""


def read_script(text: str, depth: int = 0) -> Script:
    """Parse a script that is nested `depth` levels deep. Raises UnreadableCall if it is too long or too deep."""
    if len(text) > MAX_SCRIPT_CHARACTERS:
        raise UnreadableCall(f"the command is past the limit of {MAX_SCRIPT_CHARACTERS:,} characters")
    return _ScriptParser(text).script(depth, "")


def make_word(text: str, *, exact: bool = True) -> Word:
    word = Word(text)
    word.exact = exact
    return word


class _ScriptParser:
    """Reads the text from left to right. A `closer` is the `)` or backtick that ends the subshell being read."""

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._here_documents: list[tuple[SimpleCommand, str, bool, bool]] = []
        """Those that start on the next line: command, end mark, whether that is quoted, whether tabs are stripped."""

    def script(self, depth: int, closer: str) -> Script:
        if depth > MAX_NESTING:
            raise UnreadableCall(f"the command is nested past the limit of {MAX_NESTING} levels")
        script: Script = []
        command = SimpleCommand()
        while char := self._skip_blanks():
            if redirect := self._take(_REDIRECT):
                self._redirect(redirect[1], command, script, depth, closer)
            elif char == closer:
                self._at += 1
                break
            elif char in _OPERATORS:
                self._at += 1
                command = self._operator(char, command, script, depth)
            else:
                command.words.append(self._word(script, depth, closer))
        return script if command.is_empty else [*script, command]

    def _peek(self) -> str:
        return self._text[self._at : self._at + 1]

    def _skip_blanks(self) -> str:
        """Move to the next character that counts, and return it. Empty at the end."""
        self._take(_BLANKS_AND_COMMENT)
        return self._peek()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _take_until(self, end: str) -> str:
        start, found = self._at, self._text.find(end, self._at)
        stop = len(self._text) if found < 0 else found
        self._at = stop + 1
        return self._text[start:stop]

    def _operator(self, char: str, command: SimpleCommand, script: Script, depth: int) -> SimpleCommand:
        """Act on an operator, and return the command that the next words belong to."""
        if char == "(":
            script.append(self.script(depth + 1, ")"))
        if char in "(<>":
            return command
        if not command.is_empty:
            script.append(command)
        if char == "\n":
            self._read_here_documents()
        return SimpleCommand(command if char == "|" else None)

    def _redirect(self, operator: str, command: SimpleCommand, script: Script, depth: int, closer: str) -> None:
        self._skip_blanks()
        start, target = self._at, self._word(script, depth, closer)
        if operator == "<<<":
            command.stdin = target
        elif operator.startswith("<<"):
            if target and not target.isdigit():  # `$((1 << 4))` is a shift
                quoted = self._text[start : self._at] != target
                self._here_documents.append((command, target, quoted, operator == "<<-"))
        elif ">" in operator and not operator.endswith("&"):
            target.appended = ">>" in operator
            command.written.append(target)

    def _read_here_documents(self) -> None:
        for command, mark, quoted, strips_tabs in self._here_documents:
            lines = []
            while self._at < len(self._text):
                line = self._take_until("\n").lstrip("\t" if strips_tabs else "")
                if line.rstrip("\r") == mark:
                    break
                lines.append(f"{line}\n")
            body = "".join(lines)
            command.stdin = make_word(body, exact=quoted or not re.search(r"[$`\\]", body))
        self._here_documents = []

    def _word(self, script: Script, depth: int, closer: str) -> Word:
        """Read one word. The commands that it substitutes are added to `script`."""
        parts: list[str] = []
        quoted = has_wildcard = False
        while char := self._peek():
            if text := self._take(_QUOTED_TEXT if quoted else _BARE_TEXT):
                parts.append(text[0])
                has_wildcard |= not (quoted or _WILDCARDS.isdisjoint(text[0]))
            elif char == '"':
                self._at, quoted = self._at + 1, not quoted
            elif char in "'\\":
                parts.append(self._literal(quoted))
            elif char in "$`" and char != closer:
                parts.append(self._expansion(script, depth, quoted))
            else:
                break
        return _joined(parts, has_wildcard)

    def _literal(self, quoted: bool) -> str:
        """Read text in single quotes, or the character after a backslash."""
        opening, self._at = self._peek(), self._at + 1
        if opening == "'":
            return self._take_until("'")
        escaped, self._at = self._peek(), self._at + 1
        if escaped == "\n":
            return ""
        return escaped if not quoted or escaped in '"\\$`' else f"\\{escaped}"

    def _expansion(self, script: Script, depth: int, quoted: bool) -> str:
        """Read what starts with `$` or a backtick."""
        if self._text.startswith(("$(", "`"), self._at):
            return self._substitution(script, depth)
        if not quoted and self._text.startswith("$'", self._at):
            return self._dollar_quoted()
        if variable := self._take(_VARIABLE):
            return make_word(variable[0], exact=False)
        self._at += 1
        return "$"

    def _substitution(self, script: Script, depth: int) -> Word:
        closer = "`" if self._peek() == "`" else ")"
        self._at += 1 if closer == "`" else 2
        script.append(inner := self.script(depth + 1, closer))
        output = inner[0].output if len(inner) == 1 and isinstance(inner[0], SimpleCommand) else None
        if output is None:
            return make_word("$(...)", exact=False)
        return make_word(output.rstrip("\n"), exact=output.exact)

    def _dollar_quoted(self) -> Word:
        found = self._take(re.compile(r"(?s)\$'((?:[^'\\]|\\.)*)'?"))
        body = found[1] if found else ""
        plain = re.sub(r"(?s)\\(.)", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), body)
        return make_word(plain, exact=not re.search(r"\\[^nt'\"\\]", body))


def _joined(parts: list[str], has_wildcard: bool) -> Word:
    word = make_word("".join(parts), exact=all(part.exact for part in parts if isinstance(part, Word)))
    word.bare_wildcard = has_wildcard
    return word
