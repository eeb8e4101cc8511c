"""From text to terms: language, tokens, lemmas, phrases and compounds."""
