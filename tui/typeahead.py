"""Keys that arrive together, as they do over a slow link, act as if typed one by one."""

import asyncio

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
        self.typed: asyncio.Queue[events.Event] = asyncio.Queue()
        self._released: events.Event | None = None

    def on_mount(self) -> None:
        self._feeder = asyncio.create_task(self._feed())

    def on_unmount(self) -> None:
        self._feeder.cancel()

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if typed and event is not self._released:
            self.typed.put_nowait(event)
        else:
            await super().on_event(event)

    async def _feed(self) -> None:
        while True:
            self._released = await self.typed.get()
            self.post_message(self._released)
            await _drained(self)
            for _ in ("the key bubbles up to its binding", "the messages of its action follow"):
                await _drained(self.screen)
                for node in (self.focused or self.screen).ancestors_with_self:
                    await _drained(node)
            self.typed.task_done()


async def _drained(node: MessagePump) -> None:
    """Wait until a node has handled the messages now in its queue, or has been removed."""
    reached = asyncio.get_running_loop().create_future()
    if node.call_later(reached.set_result, None):
        await asyncio.wait([reached, node.task], return_when=asyncio.FIRST_COMPLETED)
