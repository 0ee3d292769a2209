"""The handoff that the tests of the rule and of the reader share."""

PATH = "docs/handoffs/2026-03-02-äpfel.md"
TOKENS = "shop/search/tokens.py"
OWNERS = {"design": "codex", "design-review": "claude", "impl-review": "claude", "done": "Zoë", "blocked-human": "Zoë"}


def handoff(status, lines=1, owner=None, branch="main", blocking="none", result="3 passed", design=None):
    return (
        f"# Handoff: Äpfel\n\n- ID: äpfel\n- Status: {status}\n- Owner now: {owner or OWNERS.get(status, 'cursor')}\n"
        f"- Next owner: claude\n- Branch: {branch}\n\n## Design\n{design or f'Files:{chr(10)}- `{TOKENS}`'}\n\n"
        f"## Review\nBlocking: {blocking}\nNon-blocking: rename `tokens`\n\n"
        f"## Verification\n- Command: `pytest`\n- Last result: {result}\n\n## Decision log\n"
        + "".join(f"- 2026-03-02 Zoë: decision {number}\n" for number in range(lines))
    )
