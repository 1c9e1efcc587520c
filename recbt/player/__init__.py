"""The slider, the text panels, the quiz, exports and the cell magic."""
