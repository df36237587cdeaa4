"""Whether a step that is false as read is an alarm, a suspect or unchecked."""
