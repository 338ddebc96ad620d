"""Keys that arrive together, as they do over a slow link, act as if typed one by one."""

import asyncio
from collections import deque

from textual import events
from textual.app import App
from textual.message_pump import MessagePump


class TypeAheadApp(App[None]):
    """Holds each key until the one before has had its effect.

    Textual routes a whole burst to the widget that had the focus at its start, so the letters of a
    quickly typed "/tea" would run commands and not reach the search field.
    """

    def __init__(self) -> None:
        super().__init__()
        self.typed: deque[events.Event] = deque()  # the first is the one that is acting

    async def on_event(self, event: events.Event) -> None:
        is_typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if not is_typed or (self.typed and event is self.typed[0]):
            await super().on_event(event)
            return
        self.typed.append(event)
        if len(self.typed) == 1:
            self.run_worker(self._feed())

    def holds_keys(self) -> bool:
        """Whether the last key's effect is still on its way from another thread."""
        return False

    async def _feed(self) -> None:
        while self.typed:
            while self.holds_keys():
                await asyncio.sleep(0.002)
            self.post_message(self.typed[0])
            await _drained(self)
            for _ in range(2):  # the key bubbles up to its binding, and then the action's messages do
                await _drained(self.screen)
                for node in (self.focused or self.screen).ancestors_with_self:
                    await _drained(node)
            self.typed.popleft()


async def _drained(node: MessagePump) -> None:
    """Wait until a node has handled the messages now in its queue, or has been removed."""
    reached = asyncio.get_running_loop().create_future()
    if node.call_later(reached.set_result, None):
        removal = [] if isinstance(node, App) else [node.task]
        await asyncio.wait([reached, *removal], return_when=asyncio.FIRST_COMPLETED)
