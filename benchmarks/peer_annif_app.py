"""Annif's server, with one request at a time in each worker.

Annif runs requests in threads that share one Voikko, which then fails or ends the process.
"""

import asyncio

from annif import create_app

annif, turn = create_app(), asyncio.Lock()


async def app(scope, receive, send):
    if scope["type"] != "http":
        return await annif(scope, receive, send)
    async with turn:
        return await annif(scope, receive, send)
