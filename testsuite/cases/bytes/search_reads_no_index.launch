[empty]
global = 1
row = 1000
in = zeros(16)
table = zeros(4)
out = zeros(20)
