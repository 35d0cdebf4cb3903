"""How a route reaches the services that the app was made with."""

from flask import current_app

from web.protocols import Services, Table


def services() -> Services:
    found: Services = current_app.extensions["services"]
    return found


def table() -> Table:
    return services().table
