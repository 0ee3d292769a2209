"""The words that only the editors in `policy.edit` look for. Data only."""

# A checkpoint's time is written in UTC if its label has this word.
UTC = "utc"
# The headers of a log's column that numbers its rows. `#` has no word.
ROW_NUMBER_COLUMNS = ("", "no", "nr")
