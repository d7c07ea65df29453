[declarations_among_stores]
kernel = declarations_among_stores
global = 1
n = 9
in = random(8)
out = zeros(10)

[macro_among_declarations]
kernel = macro_among_declarations
global = 1
n = 9
in = random(8)
out = zeros(10)
