"""The choice against several opponents on the 6×6 board, by playing many rounds ahead at once."""
