"""The words by which a plan says what happens to a path. A regular expression sees folded words, joined by spaces."""

from activemd.policy.words import word_set

# Verbs.

EDITS = word_set(
    "add adds added adding adjust align amend append apply author build bump change changed changes clean cleanup "
    "configure convert create created creates creating declare define delete deleted deprecate describe "
    "document draft drop edit edited enable enhance expand export expose extend extract fill fix generate generated "
    "implement implemented improve increase initialize inject insert install integrate introduce lower merge migrate "
    "modified modifies modify mount move moved new organize patch place populate put raise record reduce refactor "
    "refactored regenerate register relocate remove removed rename renamed replace replaced restructure revise rework "
    "rewrite rewritten save scaffold set setup simplify split store swap touch tweak update updated updates upgrade "
    "wire wrap write alter altering changing editing modifying touching updating "
    "aendere aendern aktualisiere aktualisieren anlegen anpassen einbauen entferne entfernen ergaenze ergaenzen "
    "erhoehen ersetzen erstelle erstellen erweitere erweitern hinzufuegen implementiere implementieren loesche "
    "loeschen neu neue schreiben setzen umbenennen umstellen verschieben "
    "actualizar adicionar agregar añadir atualizar crear criar eliminar expandir implementar modificar novo nuevo "
    "registrar remover ajouter créé créer modifié modifier supprimer "
    "добавить изменить обновить создать удалить"
)
# After these, the path after `from` changes too.
TAKES_OUT = word_set("delete drop export extract move moved relocate remove removed rename renamed split")
# The object of one of these, before `to` and a file, is what is written there.
ADDS = word_set("add added append insert")
# In a list of changes, these stand before a path as a verb does.
TEST_LABELS = word_set("test tests")
# After these, the path after `to` changes.
COPIES = word_set("copy")
# These do something to a folder as a whole.
REMOVES = word_set("delete deleted move moved remove removed rename renamed loeschen umbenennen verschieben")
READS = word_set(
    "analyse analyze audit browse call check commit compare confirm consult copy examine execute expected explore find "
    "grep identify inspect investigate launch list locate look read reads refer reference research restart reuse "
    "reused review run running scan search see show stage start stash study understand validate verify visit walk "
    "ansehen lesen lies pruefe pruefen siehe consultar leer ler reutilizar revisar ver verificar lire réutiliser voir "
    "прочитать проверить см"
)
AVOIDS = word_set("without avoid sin não sem pas sans не")
# A verb may follow these.
ADVERBS = word_set("manually first now finally optionally please must should will we well i ill wir ich")
NEEDS = word_set("need needs want have going")
# After a path, these order a change in the passive: "The timeout in `a.py` must be raised".
MUST_BE_DONE = r"(?:(?:needs?|has|have) to|must|should|will) be \w+ed\b|(?:wird|werden|muss|soll) "
# In scripts without spaces, a word is part of a longer run of letters. A run stands for the first key that fits.
IN_UNSPACED_SCRIPTS = {
    "unchanged": "不变|不變|不修改|不改|不要|禁止|无需|無需|無変更|変更しない|変更なし|변경 ?없음|금지",
    "excluded": "范围外|範圍外|不在范围|非目标|対象外|範囲外|제외",
    "reuse": "复用|複用|再利用|재사용",
    "change": "作成|実装|追加|更新|修正|削除|変更|생성|추가|수정|삭제|구현"
    "|创建|創建|建立|新建|新增|添加|加入|修改|删除|刪除|实现|實作",
    "see": "参照|参考|參考|確認|确认|读|讀|読|列挙|참고|참조|확인",
    "in": "^在$",
}

# Before a path.

# The path is where something is put.
IN = "in"
INSIDE = word_set("in inside within at im em na en в")
PLACES = INSIDE | word_set("to into under on onto unter nach zu")
FROM = word_set("from aus")
# These may stand between a verb or a place and its path.
BEFORE_PATH = word_set(
    "a an the its our both each all existing current root main shared local empty old obsolete unused legacy new file "
    "files directory directories folder folders module modules component page script test tests "
    "der die das den dem datei dateien ordner"
)
# The last words before a path that is a model or a source: "like", "the pattern in", "imported in", "using".
POINTS_TO = (
    r"\b(?:similar|like|mirror\w*|follow(?:ing|s)|analog\w*|based on|according|cf|eg|e g|instead of|unlike|rather than"
    r"|match(?:es|ing)?|already|consistent|alongside|next to|same as|wie|vgl|statt)\b(?: \S+){0,3}$"
    r"|\b(?:as|patterns?|conventions?|examples?|\w+(?:wn|en|ed) from `|lives?|exists?|found|shown|available|described"
    r"|defined|documented|specified|listed|used|imported|located|declared|done|seen|outlined|refer\w*|vorlage)"
    r" (?:in|at|under|to)$|\b(?:links?|calls?|points?|pointing|paths?|relates?|related) (?:at|to)$"
    r"|\b(?:using|use|uses|via|by|with|from|for|per|than|against|around|imports?|importing|extends|extending|calls?|calling"
    r"|loads?|loading|source|spec|references?|mit|aus|von|fuer)$"
    r"|^(?!.*\b(?:in|to|at) ).*\bof$"
)
# Such a pattern is what a task builds, and no model: "Add a cache with the singleton pattern in".
NAMES_A_PATTERN = r"^(?!(?:us|follow|match|mirror)\w* |(?:same|per|with|on|to|as|like|of|from) )\w+ patterns? in$"
# These start a clause about something else.
SUBORDINATES = word_set("that which so because since when if unless while where whose until after before")
JOINS = word_set("and or plus then also und oder sowie e y")
EXCEPTS = word_set("except excluding not nicht ausser ausgenommen")

# Before or after a path.

# Each ends with what counts only as a whole phrase, such as a table's cell.
FORBIDS = (
    r"\b(?:(?:not|never|dont|doesnt|wont|cannot|mustnt|shouldnt|without|avoid|nothing|nicht|nie)"
    r"(?: (?:be|to|need|needs|needed|directly|manually|hand|here|being|ever|require|requires|any)){0,3} "
    r"(?:touch|modif|edit|chang|alter|updat|affect|anfass|aender|veraender)\w*"
    r"|no (?:(?:code|source|further|direct|additional|actual) )?(?:changes?|edits?|modifications?|updates?)"
    r"|no need to|keine aenderung\w*|unchanged|untouched|unmodified|unaffected|unveraendert|offlimits|forbidden"
    r"|verboten|tabu|frozen|eingefroren|as is|keeps? working)\b|^(?:no|none|n a|alone|leave|keine|nicht|behalten)$"
)
PUTS_OFF = (
    r"\b(?:only later|later (?:on|if|phase|task|story|step|pr|ticket)s?|(?:deferred|postponed)(?= (?:to|until|for)\b|$)"
    r"|out of scope|not in scope|excluded|(?:a|in|for|the) (?:future|follow up|followup)|follow up (?:pr|task|story)"
    r"|(?:in|for) a separate (?:pr|task|story|ticket|change)|future (?:work|story|task|phase|pr|enhancement)"
    r"|next (?:release|sprint|milestone|story|iteration)|after this (?:ships|lands)|post mvp"
    r"|not (?:yet|now|required|needed)|spaeter|zurueckgestellt)\b|\blater$|^later\b"
    r"|^(?:status )?(?:future|follow up|defer|skip|skipped|cancell?ed|dropped|rejected|wont do|entfaellt|gestrichen)$"
)
ONLY_READ = (
    r"\b(?:read ?only(?= (?:files?|references?|context|inputs?)\b|$)|reference only|(?:for|as|as a) reference"
    r"|nur lesen\w*)\b"
    r"|^(?:reference|keep|(?:x )*reused?|read|review|verify|check|inspect|use|lesen|pruefen|reutilizar)$"
)
# What a table's cell means if it holds only a dash.
EMPTY_CELL = "none"

# `@` stands for the path.
AT_ROOT = r"\broot @|@ (?:file )?(?:at|in|to) (?:the )?(?:(?:project|repo|repository) )?root\b"

# After a path.

DESCRIBES = word_set(
    "is are was were has have had already currently contains exists uses does provides defines shows only still stays "
    "remains ist sind hat bleibt existe existem existen"
)
# A sentence that is about all of the file before it.
CLOSING_SENTENCE = (
    r"(?:no (?:\w+ )?(?:changes?|edits?)|do not \w+(?: it| this file)?|read ?only|reference only|(?:stays )?unchanged"
    r"|deferred.*|status (?:deferred|skipped|cancell?ed)|keine aenderung\w*)"
    r"(?: (?:is|are|needed|required|planned|expected|here|noetig))*"
)
NEEDS_NO_WORK = r"already (?:\w+s|done|right|correct|in place)\b|bereits"

# Sections, by their kind. The first that matches all of a label's first part holds.

_FILES = r"(?:files?|paths?|modules?|components?|code|artifacts?|tests?|dateien|datei|pfade?|areas?)"
_CHANGED = (
    r"(?:new|create\w*|add\w*|modif\w+|chang\w+|edit\w*|updat\w+|delet\w+|remov\w+|renam\w+|mov\w+|touch\w*|rewrit\w+"
    r"|affected|impacted|involved|owned|target|replac\w+|extend\w*|neue?|ge(?:aendert|loescht)e?|betroffene?"
    r"|aendern\w*|anlegen|anzulegende|anzupassende|erstellende|loeschende)"
)
_IN_LIST_LABEL = (
    rf"(?:{_FILES}|{_CHANGED}|to|be|and|or|this|task|story|phase|in|of|the|for|by|will|that|we|likely|expected|main"
    r"|core|all|\d+|backend|frontend|source|potentially|primary|summary|list|zu|und)"
)
SECTIONS = {
    "only": r"(?:exclusive |allowed )?write (?:scope|set)|files owned|owned (?:files|paths)",
    "put off": r"(?:explicitly )?(?:out of scope|not in scope|non ?goals?|deferred|postponed|future|later|follow ?ups?"
    r"|not (?:in|part of) this|wont|next (?:iteration|release|sprint)|zurueckgestellt|nicht (?:teil|im)|folgeaufgaben"
    r"|backlog|rejected|alternatives?|next steps|post mvp|stretch|nice to have|optional future|what were not"
    r"|what we are not|not doing|not included|excluded|bewusst nicht|nicht ziele|abgrenzung|spaeter|ausblick"
    r"|fuera del? alcance|fora d[eo] escopo|hors (?:périmètre|scope)|вне \w+|не входит"
    r"|范围外|範圍外|不在范围\w*|非目标|対象外|範囲外|スコープ外|제외)\b.*",
    "forbidden": r"(?:\w+ ){0,3}(?:unaffected|unchanged|untouched|not (?:to )?(?:be )?(?:touch|modif|chang|edit)\w*)"
    r"(?: \w+){0,3}|no (?:\w+ )?changes?(?: \w+){0,3}|never|do not|dont|nicht|keep|preserve",
    "read": r"(?:\w+ ){0,2}(?:referen[cz]\w*|reading|read|readonly|read first|sources?|patterns?|inputs?|prerequisites?"
    r"|consumes|depends on|dependencies|examples?|template)(?: (?:files?|docs|documents|to follow|only))*"
    r"|source (?:\w+ )?(?:references?|project|locations?|doc\w*|specs?)(?: \w+)?|.*(?:参考|參考|参照).*"
    r"|(?:required )?context files|required context"
    r"|(?:idea|design|planning|parent|related) (?:docs?|document|plan|spec)|parent|prd"
    r"|reuse|leverage|uses|vorlage|source of truth|spec|design|run|expected|see|see also",
    "list": rf"(?:{_IN_LIST_LABEL} )*(?:{_FILES}|{_CHANGED})(?: {_IN_LIST_LABEL})*"
    rf"|(?:key|existing) {_FILES} (?:to )?{_CHANGED}(?: {_IN_LIST_LABEL})*|{_CHANGED} existing(?: {_FILES})?"
    r"|(?:\w+ ){0,2}files? (?:\w+ )?(?:map|list|locations?|manifest|summary|overview|inventory|plan)"
    r"|impact|deliverables?|locations?|targets?|where|(?:archivos|arquivos|fichiers|(?:\w+ )?файлы)(?: \w+){0,3}"
    r"|(?:suggested|proposed|planned|likely|candidate|output) files(?: \w+){0,2}"
    r"|\S*(?:文件|檔案|ファイル|파일)(?: ?(?:清单|清單|列表|一覧|位置|变更|變更|변경|위치|목록))?",
    "related": r"(?:\w+ ){0,2}(?:structure|tree|layout|code map|struktur)(?: \w+){0,2}|testing"
    r"|(?:key|relevant|related|critical|important|existing|relevante) (?:\w+ )?(?:files?|tests|code|dateien)"
    r"(?: \w+){0,2}",
    "background": r"(?:\w+ ){0,2}(?:why|context|kontext|background|problems?|motivation|rationale|overview|summary"
    r"|goals?|objective|risks?|risiken|notes?|hinweise|verify|verification|validation|criteria|acceptance|insights"
    r"|learnings|intelligence|conventions|constraints|questions|rollback|research|findings|results?|checkpoint"
    r"|architecture|stack|log|review|done|analysis|cause|assumptions|considerations|independent test|purpose|story"
    r"|benefits)(?: (?:and|steps?|checklist|commands?|statement|mitigations?|notes?|considerations))*"
    r"|current \w+|qa .*",
    "step": r"(?:\w+ ){0,2}(?:tasks?|subtasks|steps?|implementation|changes|plan|approach|solution|execution|fix|what"
    r"|how|action|todos?|aufgaben|schritte|umsetzung|aenderungen)(?: \w+){0,2}",
}
# The headers of a table's column of paths, and of the one that says what happens to them.
PATH_COLUMN = r"(?:\w+ )?(?:files?|paths?|locations?|dateien|datei|pfad|filename)(?: \w+)?"
ACTION_COLUMN = r"(?:\w+ )?(?:actions?|changes?|operation|op|modifications?|aktion|aenderung\w*)(?: \w+)?"

# Names. These expressions see a path as it is written.

# A file that does not exist yet has one of these endings, or one that the repository has, or lies in a known folder.
SUFFIXES = (
    r"astro|bat|c|cc|cfg|cjs|conf|cpp|cs|csproj|css|csv|dart|dockerfile|ex|example|exs|feature|go|gradle|graphql|h"
    r"|hpp|html|ini|ipynb|java|jpg|js|json|jsonc|jsonl|jsx|kt|kts|lock|lua|md|mdc|mdx|mjs|mod|mts|php|plist|png"
    r"|prisma|properties|proto|ps1|py|pyi|r|rb|rs|rst|rules|scala|scss|sh|sln|snap|sol|sql|svelte|svg|swift|tf|toml"
    r"|ts|tsx|txt|vue|webmanifest|xaml|xml|yaml|yml|zig"
)
# A file with such a name and no folder lies at the root.
ROOT_NAMES = (
    r"\.[\w.-]+|[A-Z_]+(?:\.\w+)?|(?:Make|Docker|Just|Proc|Gem)file|.*\.(?:toml|ini|cfg|rules|config\.\w+)"
    r"|(?:docker-)?compose.*|(?:package|firebase|firestore\.indexes|vercel)\.json|tsconfig.*|go\.mod"
    r"|requirements.*\.txt|pnpm-.*\.yaml"
)
# Any other new name that starts with a dot is an ending, a method or a CSS class.
DOTFILES = r"^\.env\b|(?:ignore|rc|config|keep|attributes|version)\b|\.(?:json|ya?ml|toml)$"
# A name is not looked for in these.
TOOL_FOLDERS = r"(?:^|/)(?:\.(?!github/|circleci/)[^/]+|node_modules|vendor)/"
# An absolute path that starts so lies on somebody's machine. Any other may start at the repository's root.
ON_A_MACHINE = r"[A-Za-z]:/|/(?:Users|Volumes|home|root|mnt|media|srv|work\w*)/"
# A home folder, a package, a variable, an exception, a web address, or a folder of the system.
NOT_IN_REPOSITORY = r"[~@$%!]|[\w.-]+\.(?:com|org|net|io|dev|ai)/|/(?:dev|etc|opt|proc|tmp|usr|var)/"
