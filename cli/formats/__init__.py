"""A verdict as text, JSON, GitHub annotations or SARIF, and `activemd report` as text, JSON or Markdown."""
