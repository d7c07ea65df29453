# verify runs this, with sizes on both sides of what the fast path needs.
[edges]
n = 3 | 13 | 16
global = n, n
a = random(n * n)
b = random(n * n)
c = zeros(n * n)

# bench and tune run this.
[speed]
n = 256
global = n, n
local = 16, 16
a = random(n * n)
b = random(n * n)
c = zeros(n * n)
