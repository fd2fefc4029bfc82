# Every key keeps its default. docs/protocols.md lists them.
{}
