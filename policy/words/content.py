"""The words that the content rules look for in code and in file names. Data only.

A string is a regular expression.
"""

# For the rule `todo`.
MARKERS = ("todo", "fixme", "xxx", "hack")
# These count only as the first word of a comment.
OPENING_MARKERS = r"X{4,}|TODO[Ss]|FIXME[Ss]"
# A parameter or field may have one of these names.
MARKERS_AS_NAMES = "todo|hack"
# In a program about to-do lists, the word is a noun after one of `ARTICLES`.
MARKERS_AS_NOUNS = ("todo", "Todo")
ARTICLES = "an?|the|new|each|every|one|this|per"
UNFINISHED_TITLE = r"[\W_]*((?i:wip)(?![^\W_])|TODO\b|(?i:todo)(?=[:(\]!]|$))"

# For the rule `sprawl`. These match a name's words, in lower case and joined by single spaces.
PLAN = r"(?:(?:work|arbeits|projekt|umsetzungs|implementierungs)?plan|todos?)"
NOTES = rf"(?:{PLAN}|planning|notes|notizen|scratch|scratchpad|wip|next steps|n(?:ä|ae)chste schritte|worklog)"
REPORT = r"(?:roadmap|summary|report|status|progress|tasks|aufgaben|checklist|completed?|active|working|handoff)"
VERSION = r"(?:(?:v|phase|step|sprint|wave|round|iteration) \d+|old|final|draft|copy|revised|updated|neu|alt|kopie)"
WORK = r"(?:implementation|impl|refactor|refactoring|cleanup|fix|fixes|bugfix|rewrite|completion)"
PERSONAL = r"(?:chat|session|claude|codex|chatgpt|my|temp|tmp|debug|debugging|working)"
FILLER = r"(?:\d+|from|for|of|the|and|aus|dem|vom|list|liste|part|new|master|project|work|action|agent|ai|phase)"
# These make "plan" a thing in the product's world.
PRODUCT_PLAN = (
    r"\b(?:query|execution|explain|pricing|price|billing|subscription|payment|rate|free|pro|paid|enterprise|business"
    rf"|floor|test|recovery|response|continuity|terraform|backup) {PLAN}\b|\b(?:release|template)\b"
)
# A name that matches one of these is a plan's. One that matches only the next is, if the file's text agrees.
PLAN_NAMES = (
    rf"(?=.*\b{NOTES}\b)(?:(?:{NOTES}|{REPORT}|{VERSION}|{WORK}|{PERSONAL}|{FILLER}) )+$",
    rf"(?=.*\b{REPORT}\b)(?=.*\b(?:{VERSION}|{WORK}) )(?:(?:{REPORT}|{VERSION}|{WORK}|{FILLER}) )+$",
    rf"(?=.*\b{PLAN} ).*\b(?:{VERSION}|{WORK}|migration) ",
    rf".*\b(?:{PERSONAL} notes|(?:chat|session) summary|notes from chat) ",
)
POSSIBLE_PLAN_NAME = rf"\b(?:{NOTES}|plans|progress|tasks|aufgaben|phase \d+) "
# These match the name as it is written, a line of the file, and its path.
PLAN_IN_CAPITALS = r"^(?:TODO|PLAN)[-_. ]|[-_. ](?:TODO|PLAN)$|^PROGRESS$"
TASK_OR_PHASE = r"(?m)^[ \t]*[-*+] \[[ xX]\] |^#{1,4} \W{0,3}(?:Phase|Task|Milestone|Sprint) \d"
# Instructions and templates are named after what they make: `commands/write-plan.md` is not a plan.
INSTRUCTION_FOLDERS = r"(?i)(?:^|/)(?:\.?(?:commands?|prompts|skills|rules|\w*templates?)|\.\w+/agents)/"
# A manual's page is named after its subject: `cli/plan.md` describes the command `plan`.
MANUAL_FOLDERS = r"(?i)(?:^|/)(?:cli|api|reference|models|agents|features|concepts|guides?|tutorials?|getting.started)/"
TEMPORARY_FOLDERS = r"(?i)^(?:[._]?te?mp|scratch)/|^.*?/[._]?tmp/"

# For the rule `layout`. In these folders, `a.py` beside `a/` hides no package.
LOOSE_FILE_FOLDERS = r"(?:^|/)(?:docs?|examples?|scripts|benchmarks?)/"
# These serve the project at the root, and the product under `src/`.
TOOLING_FOLDERS = (
    r"_*(?:tests?|testing|mocks|e2e|spec|docs?|examples|scripts|tools|bin|build|dist|lib|config|types|typings"
    r"|public|static|assets|benchmarks|migrations|plugins|src)_*"
)
# As the last word of a file's name, these are no kind of file that has a folder of its own.
NOT_A_ROLE = r"tests?|spec|config|stories|min"
# `base_model.py` and `run_task.py` are about the files in `models/` and `tasks/`, not among them.
NOT_A_ROLE_MEMBER = (
    r"app|base|abstract|main|root|index|test|use|is|has|to|with"
    r"|add|create|make|build|get|set|run|load|save|export|download|convert|train|eval|evaluate"
)
# Any other folder named just like the last word, such as `hash/`, is about a subject and not a kind of file.
SINGULAR_ROLE_FOLDERS = r"(?:service|controller|handler|model|view|middleware|route|util|helper)s?|repository|dto|dao"

# For the rule `shim`: what a module says about itself, in lower case.
OUTDATED = r"(?:backwards?|back|b/?w)[- ]?compat\w*|legacy|deprecated"
THIS_MODULE = r"(?:this (?:\w+ )?|the [`\w.]+ )(?:sub)?(?:module|file|package|namespace)"
SHIM_NOUN = r"(?:shims?|alias(?:es)?|re-?exports?|wrappers?|layer|module|stubs?|imports|facade|redirect)"
KEPT = r"(?:kept|keep|retained|preserved|provided|maintained|left|exists?|remains?|here|only|solely|purely)"
FOR_COMPATIBILITY = r"(?:for|to (?:keep|maintain|preserve|provide|ensure)) (?:[\w-]+ ){0,2}(?:\w+-)?compat"
# Each is tried at the start of a sentence, so that talk about other modules' shims does not count.
SHIM_SENTENCES = (
    rf"(?:{THIS_MODULE} (?:is|provides|contains) |this is )?(?:an? |the )?"
    rf"(?:(?:{OUTDATED}|compat\w*|temporary|thin|import|re-?export|deprecation) ){{1,3}}"
    r"shims?\b(?! (?:detect|test|check|remov))",
    rf"(?:{THIS_MODULE} is |this is )?(?:an? )?(?:small |simple )?shims?(?:$| (?:module|for|of|to|that|so)\b)",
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
SHIM_CLUES = ("compat", "kompatib", "shim", "moved to", "renamed to", " import ")
# From its third sentence on, a header counts only where it starts like this.
ABOUT_ITSELF = f"{THIS_MODULE}|this is only|it remains"
LICENCE_PARAGRAPH = "licensed|warrant"
LICENCE_SENTENCE = "licen[cs]e|copyright"

# For the rule `shim`: the modules that may forward.
PYTHON_ENTRY_POINTS = (
    r"(?:^|/)(?:__main__|conftest|setup|manage|noxfile|(?:\w+_)?[aw]sgi|(?:site|user)customize)\.py$"
    r"|(?:^|/)docs?/(?:.*/)?conf\.py$"
)
LAUNCHER_NAMES = ("main", "app", "application", "server", "run", "handler", "lambda_function", "index")
SETTINGS_MODULES = (
    r"(?:^|/)(?:settings/[^/]+|settings_\w+|\w+_settings|conf(?:ig)?/(?:dev|prod|local|stag|test|ci)\w*)\.py$"
)
# A framework or a tool loads these by their path in the project, which has to exist wherever the code lives.
JS_ENTRY_POINTS = (
    r"^(?:src/)?(?:main|middleware|proxy|instrumentation)\.\w+$|^App\.\w+$|(?:^|/)(?:mod|deps)\.ts$",
    r"(?:^|/)app/(?:.*/)?(?:page|layout|route|loading|error|default|robots|sitemap|\w+-image)\.\w+$",
    r"(?:^|/)(?:bin|__mocks__)/|(?:^|/)[.+][^/]*$|\.(?:config|conf|setup|ios|android|native|web|browser|node)\.\w+$",
)
ROUTES = r"(?:^|/)pages/|(?:^|/)(?:routes|app)/.*\.[jt]sx$"
ROUTE_PARTS = r"(?:^|/)(?:pages|routes|app)/(?:.*/)?(?:_?(?:components|hooks|lib|utils)/|[A-Z][^/]*$)"
FACADE_NAMES = ("api", "public", "public-api", "public_api", "exports", "settings", "__version__")
BARREL_NAMES = (
    r"_*(?:all|base|common|deps|internals?|lib|main|models?|prelude|registry|schemas?|types|typing|tasks|admin)"
)
REGISTRY_WORDS = r"(?i)\bregist(?:er|ry|ration)|alembic|side[- ]effect|discover"
PRIVATE_NAME = r"_(?!_)|internals?$"

# For the rule `shim`: an import may fall back from a compiled or generated module, or from a third party's.
OPTIONAL_MODULE = (
    r"(?:^|\.)(?:_\w*|c_\w+|\w*(?:speedups?|_c|_?ext|_cy|cython|native|vendor\w*|extern\w*|third_party))(?:\.|$)"
)
VENDORED_MODULE = "vendor|extern|third_party"

# For several rules.
FIXTURE_AND_ARTIFACT_FOLDERS = {
    "node_modules",
    "site-packages",
    "dist",
    "fixtures",
    "__fixtures__",
    "testdata",
    "test_data",
}
TEST_FOLDERS = {"test", "tests", "testing", "__tests__", "__mocks__", "spec", "e2e"}
TEST_NAME = r"^test_|^tests?\.py$|_test\.\w+$|\.(?:test|spec|stories)\."
