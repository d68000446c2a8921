"""Reads the text of a message from a server that copies OpenAI's API."""


def text_of(content: object) -> str:
    """A message's `content`, which some servers send as a list of parts, thoughts among them."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = (one for one in content if isinstance(one, dict) and one.get("type") == "text")
    return "".join(str(part.get("text", "")) for part in parts)
