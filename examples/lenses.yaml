# rtk forge start "Announce the price change" --lenses examples/lenses.yaml
baseline_role: product manager
lenses:
  - role: long-time customer
    instruction: Say what this costs me and from when, in the first two sentences.
  - role: support agent
    instruction: Answer the three questions that it will raise.
  - role: editor
    instruction: Cut it by a third without losing a fact.
