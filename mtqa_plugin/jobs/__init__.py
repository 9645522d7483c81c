"""Files and folders: what is read, what is written, and the gate."""
