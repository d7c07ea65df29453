[macro]
kernel = own_macro
global = 1
n = 3 | 100
in = random(n)
out = zeros(1)

[type]
kernel = own_type
global = 8
local = 8
n = 20
in = random(n * 16)
out = zeros(global)
