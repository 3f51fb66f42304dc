[M2]
#R LifeHistory
1 1 2 4 3
2 0 1 0 1
3 2 0 0 2
4 0 3 3 0
