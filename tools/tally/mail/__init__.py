"""Invitations and reminders, sent by SMTP from the organiser's own machine."""
