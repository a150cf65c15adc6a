"""AgentDojo's suites, played offline by a scripted agent that obeys every injection."""
