"""The words that the content rules look for in code and in file names. Data only.

A string is a regular expression.
"""

# For the rule `todo`.
MARKERS = ("todo", "fixme", "xxx", "hack")
# These count only as the first word of a comment.
OPENING_MARKERS = r"X{4,}|TODO[Ss]|FIXME[Ss]"
# A parameter or field may have one of these names.
MARKERS_AS_NAMES = "todo|hack"
# In a program about to-do lists, the word is a noun after one of `ACTIONS_ON_A_TODO`.
MARKERS_AS_NOUNS = ("todo", "Todo")
ACTIONS_ON_A_TODO = r"new|per|(?:add|create|update|delete|remove|toggle|save|edit|get)s?"
# In `todo: sort todos by date`, the first word names a part of the product.
UNFINISHED_TITLE = r"[\W_]*((?i:wip)(?![^\W_])|TODO\b|(?i:todo)(?=[:(\]!]|$)(?!.*\btodos?\b))"
# These tell prose about a marker from a marker, in any letter case. The first ones stand before it.
ARTICLES = (
    r"an?|the|each|every|one|this|that|these|those|any|all|its|their|our|[\w.`()]+'s"
    r"|d(?:er|ie|as|e[mns])|(?:ein|dies|jed|all)(?:e[mnrs]?)?"
)
MARKER_ADJECTIVES = (
    r"old|stale|obsolete|new|open|pending|real|actual|inline|single|last|more|longer|just|even|really|such|existing"
    r"|visible|leftover|forgotten|outstanding|(?:alt|offen|neu|echt|letzt|vergessen)e[mnrs]?|mehr"
)
# After an article, these say which marker is meant: `the Phase 4 TODO`, `the rate-limit TODO`.
REMARK_LABELS = "note|nb|warning|caveat|hinweis|fixme"
MARKER_LABELS = r"\w+(?:-\w+)+|phase|plan|task|step|wave|[v#]?[\d.]*\d"
CLOSED_OR_DENIED = (
    r"not|no|never|nor|\w+n't|without(?: leaving)?|(?:not treat(?:ed)?(?: \w+)?|not meant|nicht) al?s"
    r"|rather than|instead of|was|were|had|used to be|former(?:ly)?|previous(?:ly(?: marked)?)?"
    r"|earlier|original|(?:clos|resolv|remov|replac|delet|retir|complet|settl|supersed)(?:e[sd]|ing)"
    r"|(?:fix|address|finish)(?:e[sd]|ing)|(?:implement|clear)(?:s|ed)|drop(?:s|ped)"
    r"|nicht|kein(?:e[mnrs]?)?|ohne|(?:an)?statt|war|schlie(?:ß|ss)t|behebt|löst"
    r"|(?:erledigt|entfernt|ersetzt|früher|ehemalig|behoben|geschlossen)(?:e[mnrs]?)?"
)
TAKES_A_NOUN = (
    r"see|cf\.|per|for|of|with|about|from|like|word|old|stale|(?:find|detect|count|contain|flag|ignore|skip|match)(?:e?s)?"
    r"|siehe|nach|mit|zum|vom|im|wort|findet|enthält"
)
# One of those words after one of these closes nothing: `not implemented TODO`.
NOT_YET = r"be|not|yet|never|nicht"
NEVER_ENDS_A_SENTENCE = r"an?|the|see|ein|das|den|dem"
# After these, even a noun says that the work is open: `still a TODO`.
STILL_OPEN = r"is|(?:it|that)'s|still|remains|(?:left|leaving)(?: as)?|ist|noch|bleibt"
# These start a cross-reference, which may end in a marker: `(see the module TODO)`.
REFERS_TO = r"see|cf\.|siehe"
# After this, `XXX` stands for a number.
BEFORE_A_NUMBER = r"(?i)\b(?:issue|pr|ticket|bug|fixes|closes) #$"
# These point at work that is still there: `this HACK`, and `drop the FIXME` before a `CONDITION`.
POINTING = r"this|dies(?:e[mnrs]?)"
ORDERS = r"remove|drop|delete|fix|resolve|address|revisit|replace|clean up|get rid of|entferne|lösche"
CONDITION = r"(?:\w+ )?(?:when|once|after|before|if|as soon|later|sobald|wenn|später)\b"
# The next ones follow it. Only the first two make a mention of a marker that opens its comment.
MARKER_IS_CLOSED = (
    r"(?:(?:from|in|about|aus) \S+ |above |below |here )?"
    r"(?:(?:is|are|was|were|has|have|been|now|ist|sind|wurden?|jetzt|nun) )*"
    r"(?:closed|resolved|done|removed|gone|fixed|addressed|erledigt|entfernt|behoben|geschlossen)"
    r"(?= *(?:$|[.,;:()—–]|- )| (?:in|by|with|since|now|and|seit|mit|durch)\b)"
)
MARKER_IS_SUBJECT = (
    r"(?:markers?|(?-i:comments) (?:are|were|in|that)|are (?:\w+ed|not|kept)"
    r"|werden|kommentaren?|(?<=-)(?:liste|free))\b"
)
MARKER_COMPOUNDS = (
    r"(?:comments?|items?|lists?|lines?|notes?|tags?|entry|entries|annotations?|placeholders?|scanner|management|state"
    r"|status|column|above|below|eintrag|einträge|oben|unten)\b(?! (?:the|this|it|out|all)\b)"
)
AFTER_A_NOUN = r"(?:on|in|at|from|about|that|which|was|were|has|had|here|aus|von)\b"
# In Spanish and Portuguese, "todo" means "all".
BEFORE_SPANISH_ALL = r"para|sobre|ante|de|del|con|por|es|casi|com|em|quase"
AFTER_SPANISH_ALL = r"el|lo|o|esto|eso|este|ese|esse|mundo"
# Signs of those languages: a word in the line, and the form of the words before "todo:".
SPANISH_WORDS = r"\w*[áéíóúñãõç]\w*|y|e|el|las?|los?|del?|que|se|en|una?|um|uma|para|con|com|por|al|sin|cuando|pero"
SPANISH_BEFORE_ALL = r"(?:\w(?:a|[ai]r|mos|ndo|[oa]s,)|^\W*\w+(?:[eo]|er|[ae]n)) $"
ENGLISH_OR_GERMAN = (
    r"the|this|that|it|is|are|be|to|for|of|in|on|off|and|or|not|with|when|once|now|later|should|we|if|only|up"
    r"|fix|add|remove|handle|use|make|check|implement|support|replace|move|refactor"
    r"|der|die|den|und|ist|nicht|noch|nur|für|mit|später|\w+(?:ieren|fen|gen|ern|eln|nen)"
)
ASKS_FOR_A_FEATURE = r"\W?\w+(?:\(.*?\))?\W+(add|handle|support|implement) "
# Two markers that share only such words are not about the same thing.
COMMON_WORDS = (
    r"todos?|fixmes?|x+|hack|the|an|this|that|these|it|its|is|are|be|to|for|of|in|on|at|as|by|and|or|not|no|with|from|when"
    r"|once|if|we|should|will|can|needs?|here|now|later|also|add|fix|use|make|handle|remove|support|check|implement"
    r"|der|die|das|den|dem|eine?n?|und|oder|ist|nicht|noch|für|mit|von|zu|im|hier|später|wenn"
)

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
    rf"|floor|test|recovery|response|continuity|terraform|backup) {PLAN}\b"
)
# Documents that last, whatever else their name and text hold: templates, formats, release notes and a release's steps.
STANDING_DOCUMENT = (
    rf"\b(?:template|vorlage) $|^template {NOTES} $|^{NOTES} (?:format|schema|syntax|guide|guidelines|conventions) $"
    rf"|^(?!.*\b{PLAN} ).*\brelease (?:notes|checklist) "
)
SPECIFICATION = (
    r"(?:specs?|specifications?|requirements|prd|design|architecture|rfc|adr|proposal"
    r"|\w*spezifikation|anforderungen|lastenheft|pflichtenheft|\w*konzept|architektur)"
)
_STAGE = r"(?:phase|milestone|sprint|wave|stage|iteration|meilenstein|etappe)"
_NUMBERED_STAGE = rf"{_STAGE} (?:\d+|[a-z]|ii+|iv|one|two|three)"
_DONE = r"(?:completed?|done|finished|abgeschlossen|erledigt|fertig)"
_ACCOUNT = r"(?:report|summary|recap|\w*bericht|zusammenfassung)"
_OUTCOME = rf"(?:{_ACCOUNT}|{_DONE}|completion|status|progress|results|wrap ?up|closeout|abschluss|ergebnis(?:se)?)"
# A name that matches one of these is that of a report on work. One that matches only the next is, if the text agrees.
REPORT_NAMES = (
    rf"(?=.*\b{_NUMBERED_STAGE} ).*\b{_OUTCOME} ",
    rf"(?:.* )?(?:task|week|step|day|m) \d+ (?:{_DONE} $|completion )|m \d+ {_ACCOUNT} ",
    rf"(?!.*\b(?:shell|code|tab|auto|chat|bash|zsh) completion ).*\b(?:{WORK}|phase|milestone|abschluss) {_ACCOUNT} ",
    rf".*\b(?:{WORK}|migration|integration|setup|work|umsetzung|implementierung) {_DONE} (?:{_ACCOUNT} |\d+ )*$",
    r".*\b(?:abschluss|phasen|meilenstein|umsetzungs|implementierungs|fertigstellungs)bericht ",
)
POSSIBLE_REPORT_NAME = rf"\b(?:{_OUTCOME}|{_NUMBERED_STAGE}) "
# Lines of such a report. Two kinds of them decide.
SIGNS_OF_A_REPORT = (
    rf"(?im)^\W{{0,9}}status\W+(?:\w+ )?(?:{_DONE}|implemented|umgesetzt)\b",
    r"(?im)^#+ \W*(?:files (?:changed|modified|created)|(?:changed|modified|geänderte) (?:files|dateien))",
    r"(?im)^#+ \W*(?:what (?:was|we) (?:done|did|built|\w+ed)|(?:work )?completed|changes made|accomplish|erledigt)",
    r"(?im)^#+ \W*(?:next steps|remaining work|nächste schritte)",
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
_INSTRUCTIONS = r"(?:commands?|prompts?|skills?|workflows?|instructions|rules)"
INSTRUCTION_PATHS = (
    rf"(?i)(?:^|/)(?:\.?\w*templates?|\.{_INSTRUCTIONS}|\.\w*rules|\.(?!github/workflows/)[\w-]+/(?:.*/)?{_INSTRUCTIONS}"
    r"|\.[\w-]+/(?:\w*agents?|\w*modes?|rules-[\w-]+|directives|steering|droids|recipes|checklists|output-styles))/"
    r"|\.(?:prompt|instructions|chatmode|agent)\.md$|\.mdc$"
)
# A product has such folders too, so there a file's own path or text has to show that it is an instruction.
POSSIBLE_INSTRUCTION_FOLDERS = rf"(?i)(?:^|/){_INSTRUCTIONS}/"
PLUG_IN_MANIFEST = ".claude-plugin"
INSTRUCTION_NAME = (
    r"(?:^|/)prompts?/(?:.*/)?[^A-Z/]+$"
    r"|/(?:create|write|make|generate|draft|execute|run|review|update|validate|verify|check)[-_][^A-Z/]+$"
)
INSTRUCTION_TEXT = (
    r"(?m)\A---\n(?:(?!---).*\n)*?(?:description|on):|\$ARGUMENTS|(?<!\$)\{\{ ?\w|^# /\w|^You are |^<(?!details)\w+>$"
)
# Keys that only the front matter of an agent's command, rule or skill has.
INSTRUCTION_KEYS = r"(?m)^(?:allowed-tools|argument-hint|tools|applyTo|alwaysApply|globs|name:.*\ndescription):"
# Where planning tools keep their files. A plan there is the tool's record, and no stray.
PLANNING_FOLDERS = (
    r"(?:^|/)(?:"
    r"\.?superpowers/|docs/plans/\d{4}-\d\d-\d\d-"  # Superpowers, now and in its older versions
    r"|specs/\d{3,}-[^/]+/|\.specify/"  # Spec Kit
    r"|[._]?bmad(?:-[\w-]+)?/|docs/(?:stories|epics|prd|sprint-artifacts|qa/assessments)/"  # BMAD
    r"|openspec/|\.planning/|\.gsd/|\.kiro/|\.taskmaster/|\.?agent-os/|\.spec-workflow/|memory-bank/|thoughts/shared/"
    r"|conductor/(?:tracks/|(?:tracks|workflow)\.md)|\.?backlog/(?:tasks|drafts|completed|milestones|docs|decisions)/"
    r"|\.[\w-]+/(?:plans?|specs?|tasks|epics|prds|handoffs)/"  # an editor's own, such as `.cursor/plans/`
    r")"
)
# Spec-driven tools put these beside a feature's specification, wherever that is.
BESIDE_A_SPECIFICATION = ("plan.md", "tasks.md")
SPECIFICATION_FILES = ("spec.md", "requirements.md")
SPECIFICATION_FOLDERS = r"(?i)(?:^|/)(?:specs?|specifications?|requirements|designs?|rfcs?|adrs?|spezifikation(?:en)?)/"
# What is published there tells users about the work.
NEWS_FOLDERS = r"(?i)(?:^|/)(?:changelogs?|release.notes|blog|_?posts|news)/"
# Each file there is one entry of a changelog, named after the change.
CHANGELOG_ENTRIES = r"(?:^|/)(?:\.changeset|changelog\.d|newsfragments)/"
# A manual's page or a sample is named after its subject: `cli/plan.md` describes the command `plan`.
MANUAL_FOLDERS = (
    r"(?i)(?:^|/)(?:cli|api|reference|models|agents|features|concepts|guides?|tutorials?|getting.started|architecture"
    r"|examples?|tests?/[^/]+)/"
)
TEMPORARY_FOLDERS = r"(?i)^[._]?(?:te?mp|scratch)/|^.*?/(?:[._]?tmp|(?:[._]|(?<=scripts/))scratch)/"
# These match a script's name without its suffix. After the words in the first, the name is about a thing.
_SCRATCH_THINGS = r"pad|card|org|buffer|space|disk|dir|path|file|clean|image|volume|vm|gui|blocks"
THROWAWAY_NAME = (
    rf"(?i)^[._]*(?:scratch|tmp|throw-?away|delete[-_]?me)(?:\d*$|\d*[-_.](?!{_SCRATCH_THINGS}))"
    r"|^[._]*temp(?:\d*$|[-_.](?:try|test|debug|fix|script|run|verify))|\.(?:scratch|te?mp)$"
)
THROWAWAY_NAME_AT_THE_ROOT = r"(?i)^(?:debug|try|repro)[-_](?!server|config|utils|tool)"
SOURCE_FOLDERS = r"(?:^|/)(?:src|lib|app|components)/"

# For the rule `layout`. Nobody imports from these folders, so `a.py` beside `a/` hides no package.
LOOSE_FILE_FOLDERS = r"(?:^|/)(?:docs?|examples?|scripts|benchmarks?|playgrounds?)/"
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
# Other words may have two senses in one project, as "parser" has, so their folders need more evidence.
USUAL_ROLE_FOLDERS = rf"(?i){SINGULAR_ROLE_FOLDERS}|(?:repositorie|dto|dao|router|component|store|reducer|schema)s"
# A file whose name starts with one of these says that it chooses between the files of its kind.
DISPATCHER_NAME = r"(?i)_?(?:any|auto|generic|dynamic|composite|multi|dispatch|delegat|factory|registry|routing)"
# A call of one of these puts its arguments on a list.
REGISTERING_CALL = r"(?i)\b(?:\w*regist\w*|add\w*|include\w*|use|mount|append|push|set|combine\w*)$"

# For several rules.
ARTIFACT_FOLDERS = {"node_modules", "site-packages", "dist"}
FIXTURE_AND_ARTIFACT_FOLDERS = ARTIFACT_FOLDERS | {"fixtures", "__fixtures__", "testdata", "test_data"}
# Where agents' skills are installed. Their files are somebody else's.
INSTALLED_SKILLS = r"(?:^|/)\.[\w-]+/(?:.*/)?skills?/[^/]+/"
# So are those in these. A plain `vendor/` may be about a shop's vendors.
VENDORED_FOLDERS = r"(?:^|/)(?:_vendor|_?vendored)/|^third[-_]?party/"
TEST_FOLDERS = {"test", "tests", "testing", "__tests__", "__mocks__", "spec", "e2e"}
TEST_NAME = r"^test_|^tests?\.py$|_test\.\w+$|\.(?:test|spec|stories)\."
