"""Where does a player lose chips in the card play? docs/lab.md gives the method."""
