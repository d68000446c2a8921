"""`tasktalk doctor`: what is wrong with an installation, and the cure. It changes nothing."""
