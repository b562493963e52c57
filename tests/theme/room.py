"""A deck for the lecturer's tools, and working them."""

LESSON = r"""---
title: Waves
---
# Sound
## Pitch $f_0$ {#pitch}
A *pure* tone has one fre**quency** (in hertz).

::: notes
Bring the tuning fork.
:::

## Echo {#echo}
It comes back.

. . .

A reflexão, at {{ -3 }} dB.

. . .

The tone ends.

---

No title here.

![A whispering gallery](p.png)
"""
RED, BLUE = (232, 56, 44), (23, 132, 224)
