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
