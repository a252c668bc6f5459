"""Attribution and steering for decoder-only models.

The source comes first and the question after it. The source's cached keys and values then play the part of an encoder's
output, and the question and the answer that of the decoder.
"""
