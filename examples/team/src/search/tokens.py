def tokens(text: str) -> set[str]:
    return set(text.casefold().split())
