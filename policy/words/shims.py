"""The words that the rule `shim` looks for in code and in file names. Data only.

A string is a regular expression.
"""

# What a module says about itself, in lower case.
OUTDATED = r"(?:backwards?|back|b/?w)[- ]?compat\w*|legacy|deprecated"
THIS_MODULE = r"(?:this (?:\w+ )?|the [`\w.]+ )(?:sub)?(?:module|file|package|namespace)"
SHIM_NOUN = r"(?:shims?|alias(?:es)?|re-?exports?|wrappers?|layer|module|stubs?|imports|facade|redirect)"
KEPT = r"(?:kept|keep|retained|preserved|provided|maintained|left|exists?|remains?|here|only|solely|purely)"
FOR_COMPATIBILITY = r"(?:for|to (?:keep|maintain|preserve|provide|ensure)) (?:[\w-]+ ){0,2}(?:\w+-)?compat"
IMPORTERS = r"(?:imports?|importers|callers|call sites|consumers|references)"
KEPT_FOR_IMPORTS = (
    r"(?:kept|retained|left|stays?|remains?) (?:\w+ ){0,4}(?:so|to avoid|because|until) (?:\S+ ){0,4}" + IMPORTERS
)
# Each is tried at the start of a sentence, so that talk about other modules' shims does not count.
SHIM_SENTENCES = (
    rf"(?:{THIS_MODULE} (?:is|provides|contains) |this is )?(?:an? |the )?"
    rf"(?:(?:{OUTDATED}|compat\w*|temporary|thin|import|re-?export|deprecation) ){{1,3}}"
    r"shims?\b(?! (?:detect|test|check|remov))",
    rf"(?:{THIS_MODULE} is |this is )?(?:an? )?(?:small |simple )?shims?(?:$| (?:module|for|of|to|that|so)\b)",
    rf"(?:{THIS_MODULE}|the file) (?:is |only )*{KEPT_FOR_IMPORTS}",
    rf"(?:{THIS_MODULE} (?:is|provides) |this is )?(?:an? )?(?:thin )?(?:backwards?|back)[- ]?compat\w* {SHIM_NOUN}\b",
    rf"(?:{THIS_MODULE} (?:is )?|this is )?(?:(?:it|only|just|now|mostly) )?"
    rf"{KEPT} (?:\w+ ){{0,3}}{FOR_COMPATIBILITY}",
    rf"(?:{THIS_MODULE} is |this is )?(?:an? )?(?:{SHIM_NOUN} )?{FOR_COMPATIBILITY}\w*(?: \w+)?$",
    rf"(?:{THIS_MODULE} is |this is )?(?:an? |\w+ [\d./]+ )?compat(?:ibility)? {SHIM_NOUN}\b",
    rf"(?:\S+ ){{0,4}}(?:{SHIM_NOUN}|namespace|class) for backwards?[- ]compat",
    rf"{THIS_MODULE} (?:has been |has |was )(?:moved|renamed) to\b",
    r"(?:(?:dieses modul|diese datei) )?(?:(?:ist|bleibt|existiert|dient|nur|noch) )*"
    r"(?:aus kompatibilit\w+gründen|(?:zur|für(?: die)?|der) (?:ab|rück)wärtskompatibilität)",
    r"kompatibilit(?:ä|ae)ts-?(?:shim|schicht|modul)\b",
)
# After another sentence, these only describe one trait of an ordinary module.
SHIM_FIRST_SENTENCES = (
    rf"(?:(?:{THIS_MODULE} )?(?:provides?|maintains?|keeps?|preserves?) )?"
    r"backwards?[- ]compat\w*(?:$| (?:for|types|functions|classes|names|helpers)\b|(?<=y) with\b)",
    rf"re-?(?:im|ex)ports? (?:\S+ ){{0,6}}{FOR_COMPATIBILITY}",
    r"(?:legacy|deprecated|old) import (?:path|location)\b",
    r"moved to \S+[./]\w",
)
# `shim: finds old import paths` names a module's subject. `Shim: forwards to pools` does not.
SHIM_AS_SUBJECT = (
    r"\A[\W_]*shims?`?(?::| [-–—]+) +(?!.{0,80}(?:re-?export|forwards?\b|moved|kept|keeps|alias|deprecated|use |see "
    r"|now |(?:backwards?|for) compat))"
)
# A header that starts like this leaves no doubt that the module is an old path.
OUTDATED_MODULE = (
    rf"(?:{THIS_MODULE} is |this is |(?:dieses modul|diese datei) ist )?(?:now )?(?:deprecated|obsolete|veraltet)\b"
)
# Nor does one of these, in a header that calls the module a shim.
OUTDATED_SHIM = rf"{OUTDATED}|compat\w* shim|wärtskompat|kompatibilitätsgründen"
_SPLIT = r"(?:split|renamed|extracted|migrated|merged|broken up|(?:re)?factored|consolidated|reorgani[sz]ed|decomposed)"
_HERE = r"(?:here|(?:in|from|of) this (?:module|file|package))\b"
_OLD = r"(?:existing|old|older|legacy)"
_OFFERED = r"(?:(?:kept|retained|preserved|left)(?: here| around| only| importable)*|re-?export\w*(?: \S+){0,4})"
# That a name is offered for those who imported it before. Each is searched for in one clause.
FOR_OLD_IMPORTERS = (
    rf"\b{_OLD} (?:\S+ ){{0,4}}(?:{IMPORTERS}|code) (?:\w+ )?(?:keeps?|continues?|still|do not|don't|won't|work)",
    rf"\b(?:{_OFFERED} for|keeps?|(?:avoid|not) break(?:ing)?) (?:the )?{_OLD} (?:\w+ )?{IMPORTERS}\b",
    rf"\b{_OFFERED} (?:for|to \w+) (?:backwards?|back)[- ]?compat|\b(?:backwards?|back)[- ]?compat\w* re-?export",
    r"\b(?:alte|bisherige|bestehende)[nr]? (?:import|pfad|aufrufer)",
)
# That a module's names have moved, or used to be in it. Each is searched for in one clause.
NAMES_HAVE_MOVED = (
    r"\b(?:moved|relocated)\b(?! here| around)",
    rf"\b(?:was|were|been|got|now) (?:\w+ )?(?:{_SPLIT}|superseded|replaced by)\b(?! from)",
    rf"^(?:(?!is |are )\S+ ){{0,2}}{_SPLIT} (?:up |out )?(?:in)?to\b(?! avoid| prevent| match| reduce| make)",
    r"\bnow (?:lives?|resides?|sits?|located|defined|found|implemented|in|at|under|comes? from|belongs?|part of)\b",
    r"\b(?:lives?|resides?|is|are|defined) (?:in|at|under) (?:\S+ ){1,6}(?:now|these days)\b",
    r"(?<!is )(?<!are )\bused to (?:be|live|reside|sit)\b|\b(?:module|file|package|it|this) used to\b",
    rf"\b(?:formerly|previously|originally|once|historically|no longer) (?:\w+ ){{0,3}}{_HERE}",
    r"\b(?:formerly|previously|originally) (?:held|contained|defined|housed|provided|lived|known as|the home)\b",
    rf"\b(?:was|were|lived) (?:defined |declared |implemented |all )?{_HERE}",
    r"\b(?:old|former|previous|legacy) (?:import|module path|path|location|home)s?\b|\bnew (?:home|location)s?\b",
    r"\b(?:verschoben|umgezogen|ausgelagert|verlagert|umbenannt|gewandert)\b|\bwurden? .{0,80}aufgeteilt",
    r"\b(?:lieg|leb|steh|wohn|befind|find)e?[nt] (?:\S+ ){0,4}(?:jetzt|nun|inzwischen)\b|\b(?:jetzt|nun) (?:in|unter) ",
    r"\b(?:früher|ehemals|bisher|vorher|zuvor) (?:\S+ ){0,4}(?:hier|in diese[mr])\b|\bhier (?:\S+ ){0,3}früher\b",
    *FOR_OLD_IMPORTERS,
)
# After one of these, a clause says what may happen or did not.
NOT_A_FACT = (
    r"\b(?:if|when|whenever|be|not|never|nothing|none|wenn|falls|nicht|nichts|kann|können)\b(?: \S+){0,3} $|n't $"
)
# What a module says that has nothing left in it.
KEPT_EMPTY = (
    r"\bimport(?!ant)|\b(?:callers|call sites|consumers|references|refers? to this|break\w*|legacy|deprecated)\b"
    r"|\b(?:kept|retained|preserved|stays|remains|keeping this|bleibt|(?:bei)?behalten)\b|[ck]ompat"
)
# A header's last comment may explain the statement below it, and not the module.
ABOUT_THE_NEXT_LINE = r"(?:#|//) ?(?:for|backwards?) (?!.*(?:shim|module|layer|wrapper|file)).*\n\Z"
# "Legacy invoices" are a module's subject, and say nothing about the module.
ABOUT_OLD_DATA = rf"legacy (?!{SHIM_NOUN}|imports?\b|path|name|location|entry|call|code|api\b)\w"
OLD_PATH_HINT = (
    rf"\b(?:(?!{ABOUT_OLD_DATA})(?:{OUTDATED})|{FOR_COMPATIBILITY}\w*|compat\w* {SHIM_NOUN})\b"
    r"|\b(?:shim|backport module|(?:moved|renamed) to)\b"
    r"|\b(?:old|existing) (?:import|path|name|location)|\bnow lives? in\b|\b(?:was|been) (?:split|moved|renamed)\b"
)
DEPRECATION_WARNING = (
    r"warn\((?s:.{0,600})Deprecat\w*Warning|warn\w*\([^)]{0,300}eprecat|_deprecation\(|[=.] ?deprecated\("
)
GENERATED = r"(?i)@generated|auto-?generated|\b(?:file|code) (?:is |was )?generated"
# A header is read sentence by sentence only if it holds one of these.
SHIM_CLUES = ("compat", "kompatib", "shim", "moved to", "renamed to", "import path", "import location")
KEPT_CLUES = ("kept ", "retained ", "left ", "stay", "remain")
# From its third sentence on, a header counts only where it starts like this.
ABOUT_ITSELF = f"{THIS_MODULE}|this is only|it remains"
LICENCE_PARAGRAPH = "licensed|warrant"
LICENCE_SENTENCE = "licen[cs]e|copyright"

# The modules that may forward.
PYTHON_ENTRY_POINTS = (
    r"(?:^|/)(?:__main__|conftest|setup|manage|noxfile|(?:\w+_)?[aw]sgi|(?:site|user)customize)\.py$"
    r"|(?:^|/)docs?/(?:.*/)?conf\.py$"
)
LAUNCHER_NAMES = ("main", "app", "application", "server", "run", "handler", "lambda_function", "index")
FOLDER_OF_SCRIPTS = r"(?:^|/)_?(?:scripts?|bin|bench|benchmarks?|examples?|demos?|evals?|experiments)/"
# What has a `__main__` guard in one of these is a script, even beside an `__init__.py`.
MAY_HOLD_SCRIPTS = rf"{FOLDER_OF_SCRIPTS}|^(?:tools|dev|ci)/"
SETTINGS_MODULES = (
    r"(?:^|/)(?:settings/[^/]+|settings_\w+|\w+_settings|conf(?:ig)?/(?:dev|prod|local|stag|test|ci)\w*)\.py$"
)
# A framework or a tool loads these by their path in the project, which has to exist wherever the code lives.
JS_ENTRY_POINTS = (
    r"^(?:src/)?(?:main|middleware|proxy|instrumentation)\.\w+$|^App\.\w+$|(?:^|/)(?:mod|deps)\.ts$",
    r"(?:^|/)app/(?:.*/)?(?:page|layout|route|loading|error|default|robots|sitemap|\w+-image)\.\w+$",
    r"(?:^|/)(?:bin|__mocks__)/|(?:^|/)[.+][^/]*$|\.(?:config|conf|setup|ios|android|native|web|browser|node)\.\w+$",
    r"^[\w-]+\.conf(?:ig)?\.[^/]+$",
)
ROUTES = r"(?:^|/)pages/|(?:^|/)(?:routes|app)/.*\.[jt]sx$"
ROUTE_PARTS = r"(?:^|/)(?:pages|routes|app)/(?:.*/)?(?:_?(?:components|hooks|lib|utils)/|[A-Z][^/]*$)"
FACADE_NAMES = ("api", "public", "public-api", "public_api", "exports", "settings", "__version__")
BARREL_NAMES = (
    r"_*(?:all|base|common|deps|internals?|lib|main|models?|prelude|registry|schemas?|types|typing|tasks|admin)"
)
REGISTRY_WORDS = r"(?i)\bregist(?:er|ry|ration)|alembic|side[- ]effect|discover"
_REGISTERS = r"(?:\bregist(?:er|r)|side[- ]effect|discover|(?:seiten|neben)effekt)"
_IMPORTING = (
    r"\b(?:importing|(?:on|at|upon|this|the|these|der|beim|den|dieser|per) imports?|import[- ](?:time|side)"
    r"|(?:when|once|is|are|be|being) imported|import(?:s|ed)? (?:\S+ ){0,3}(?:for|so|to|because)|importier\w+"
    r"|side[- ]effects? imports?|(?:loading|requiring) (?:this|it))\b"
)
# That importing a module is what makes something known. "Registers a new user" says what its functions do.
IMPORT_REGISTERS = (
    rf"^(?=.*{_IMPORTING}).*{_REGISTERS}",
    rf"\b(?:(?:exists?|here|kept|only|solely|purely|just|needed) (?:to|for)|for (?:its|their)) (?:\S+ )?{_REGISTERS}",
    rf"\b(?:so|damit) (?:\S+ ){{1,8}}?{_REGISTERS}|\bfor (?:the )?side[- ]effect|\b(?:shim|stub) (?:that|to) regist",
    r"\bregisters? (?:itself|themselves)|\b(?:self|auto)[ -]?(?:regist|discover|loaded|imported)",
    r"\bregistration (?:shim|stub|only)\b|\bplug-?in (?:entry|registration|discovery)|\bentry[- ]points? group",
    r"\b(?:loader|framework|host|registry|discovery) (?:\w+ )?(?:scans|finds?|loads?|imports|looks|sees?|picks)\b",
    r"\b(?:scanned|loaded|found|discovered|picked up) "
    r"(?:automatically|by (?:\S+ ){0,2}(?:loader|framework|host|registry))",
    r"\bknown to the (?:\w+ )?registry|automatisch (?:geladen|gefunden|erkannt|registriert)",
)
REGISTERS_NOTHING = (
    rf"\b(?:no|not|never|without|free of|keine?|ohne) (?:\S+ ){{0,2}}{_REGISTERS}|effects?(?:[- ]free|: no)|nothing"
)
# These are enough beside an import, and in a new module whose target has a line that `RUNS_ON_IMPORT`.
REGISTRATION = rf"(?i){_REGISTERS}|entry[- ]point|plug-?in|picked up"
RUNS_ON_IMPORT = r"(?m)^(?:@(?!\S*(?:dataclass|cache|overload|contextmanager|final))\w|[\w.]+\(|[\w.]+\[.*\] = )"
# So is this in any new module.
REGISTERS_A_PLUG_IN = (
    r"(?i)\bregist(?:er|r)\w* (?:\S+ ){0,5}\S*(?:plug-?in|extension|job|handler|provider|back-?end|adapter|command|hook"
    r"|task|tool|registry)s?\b|\bentry[- ]points? (?:for|of)\b|\bplug-?in (?:loader|hook|module|system|host|manager)"
)
# A loader imports each module in such a folder.
PLUGIN_MODULES = r"(?:^|/)(?:(?:\w+_)?plugins|management/commands|templatetags)/[^/]+$"
# A sample project may forward in order to show or try out just that.
SAMPLES = r"(?:^|/)(?:playgrounds?|examples?|samples?|demos?)/[^/]+/"
PRIVATE_NAME = r"_(?!_)|internals?$"

# An import may fall back from a compiled or generated module, or from a third party's.
OPTIONAL_MODULE = (
    r"(?:^|\.)(?:_\w*|c_\w+|\w*(?:speedups?|_c|_?ext|_cy|cython|native|vendor\w*|extern\w*|third_party))(?:\.|$)"
)
VENDORED_MODULE = "vendor|extern|third_party"
# It may fall back to a module that only stands in for the real one.
STAND_IN_MODULE = r"(?:^|[._])(?:fallback|stub|mock|fake|dumm(?:y|ie)|no_?op|null)s?(?:[._]|$)"
