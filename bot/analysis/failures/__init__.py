"""Reading what a person pastes when something breaks: traces, compiler errors, logs and prose."""
