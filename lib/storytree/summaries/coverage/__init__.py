"""The default summariser: covers the words and phrases that a person's summary would likely use."""
