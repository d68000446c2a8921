"""TaskTalk's Router for `adk web examples/adk`. It acts on the owner's real tasks."""

from tasktalk.app import App
from tasktalk.settings import OWNER, load_settings

# Not `app`: ADK's loader looks for an app of its own under that name.
tasktalk = App(load_settings())
tasktalk.encoder.load(download=False)
root_agent = tasktalk.router.standalone_agent(OWNER, tasktalk.accounts)
